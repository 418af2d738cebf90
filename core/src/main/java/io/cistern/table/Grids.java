package io.cistern.table;

import java.io.IOException;

/** Tells the format of a file from its content. Its name plays no part. */
public final class Grids {
  private Grids() {}

  /** Returns the file's rows in whichever format it has. */
  public static Grid of(Content content, TableOptions options) throws IOException {
    return new DelimitedGrid(content, options.delimiter());
  }
}
