package io.cistern.cli.frame;

import io.cistern.CisternException;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output whose failures get past a {@code PrintWriter}, so that none goes unnoticed. */
public final class ResultStream extends OutputStream {
  /** The reader of a pipe has gone, as {@code head} does. That needs no message. */
  static final class ReaderGoneException extends RuntimeException {}

  private final OutputStream out;

  public ResultStream(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static RuntimeException failure(IOException e) {
    return "Broken pipe".equals(e.getMessage())
        ? new ReaderGoneException()
        : new CisternException("Cannot write the results: " + e.getMessage(), e);
  }
}
