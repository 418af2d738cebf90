package io.cistern.export;

import io.cistern.output.Format;
import java.io.IOException;
import java.io.OutputStream;

/** Something to be exported. */
public interface Export {
  /**
   * Streams a whole file, and returns its number of rows. It flushes {@code out} and leaves it
   * open. After a failure the file may be unfinished.
   */
  long write(Format format, OutputStream out) throws IOException;
}
