package io.cistern.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

/** One version of one column. Its timestamp is in epoch milliseconds. */
public record Cell(String family, byte[] qualifier, long timestamp, byte[] value) {
  /** The timestamp that asks for a cell to be stamped by the store's clock. */
  public static final long SERVER_TIME = Long.MAX_VALUE;

  private static final long OVERHEAD_BYTES = 80;

  /** Returns a cell to write, which the storage will stamp. */
  public static Cell of(String family, String qualifier, byte[] value) {
    return new Cell(family, qualifier.getBytes(UTF_8), SERVER_TIME, value);
  }

  /** Returns the qualifier as text. */
  public String name() {
    return new String(qualifier, UTF_8);
  }

  /** Returns about how much memory it takes. */
  public long size() {
    return OVERHEAD_BYTES + qualifier.length + value.length;
  }
}
