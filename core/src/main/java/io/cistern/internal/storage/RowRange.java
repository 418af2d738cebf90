package io.cistern.internal.storage;

import java.util.Arrays;

/** Row keys from {@code start} up to, but without, {@code stop}. An empty bound is open. */
public record RowRange(byte[] start, byte[] stop) {
  public static final RowRange ALL = new RowRange(new byte[0], new byte[0]);

  /** Returns the keys that begin with the prefix. */
  public static RowRange prefix(byte[] prefix) {
    int length = prefix.length;
    while (length > 0 && prefix[length - 1] == (byte) 0xff) {
      length--;
    }
    byte[] stop = Arrays.copyOf(prefix, length);
    if (length > 0) {
      stop[length - 1]++;
    }
    return new RowRange(prefix, stop);
  }

  public boolean holds(byte[] key) {
    return Arrays.compareUnsigned(start, key) <= 0
        && (stop.length == 0 || Arrays.compareUnsigned(key, stop) < 0);
  }

  /** Returns the smallest key that sorts after this one. */
  public static byte[] after(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }
}
