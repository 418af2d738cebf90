package io.cistern.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

/** One version of one column. Its timestamp is in epoch milliseconds. */
public record Cell(String family, byte[] qualifier, long timestamp, byte[] value) {
  /** The timestamp that asks the server to stamp a cell with its own clock. */
  public static final long SERVER_TIME = Long.MAX_VALUE;

  /** Returns a cell to write, which the server will stamp. */
  public static Cell of(String family, String qualifier, byte[] value) {
    return new Cell(family, qualifier.getBytes(UTF_8), SERVER_TIME, value);
  }

  /** Returns the qualifier as text. */
  public String name() {
    return new String(qualifier, UTF_8);
  }
}
