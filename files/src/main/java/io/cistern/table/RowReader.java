package io.cistern.table;

import java.io.Closeable;
import java.io.IOException;

/** The rows of a file or of a block of it, in order. Use it from one thread. */
public interface RowReader extends Closeable {
  /** Fills in the next row, which is valid until the next call. Returns false at the end. */
  boolean next(Cells row) throws IOException;

  /** Returns how many lines have been passed. */
  long lines();

  @Override
  default void close() throws IOException {}
}
