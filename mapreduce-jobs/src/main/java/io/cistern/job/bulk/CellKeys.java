package io.cistern.job.bulk;

import java.util.Arrays;
import org.apache.hadoop.io.BytesWritable;

/** A cell's row and qualifier as one key, which sorts as HBase sorts cells. */
final class CellKeys {
  /** No row key has this byte, since containers' names are printable. */
  private static final byte SEPARATOR = 0;

  private CellKeys() {}

  static BytesWritable of(byte[] row, byte[] qualifier) {
    return new BytesWritable(
        com.google.common.primitives.Bytes.concat(row, new byte[] {SEPARATOR}, qualifier));
  }

  static byte[] row(BytesWritable key) {
    return Arrays.copyOf(key.getBytes(), separator(key));
  }

  static byte[] qualifier(BytesWritable key) {
    return Arrays.copyOfRange(key.getBytes(), separator(key) + 1, key.getLength());
  }

  private static int separator(BytesWritable key) {
    return com.google.common.primitives.Bytes.indexOf(key.getBytes(), SEPARATOR);
  }
}
