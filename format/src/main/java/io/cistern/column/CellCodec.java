package io.cistern.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A column's value as a cell. The empty cell is null, so text or a blob that is nothing but zero or
 * more {@code 0xFF} bytes gets one more of them.
 */
public final class CellCodec {
  public static final byte[] NULL = {};

  private static final byte PAD = (byte) 0xff;

  private CellCodec() {}

  public static byte[] encode(ColumnType type, @Nullable Object value) {
    if (value == null) {
      return NULL;
    }
    byte[] bytes = CellValues.encode(type, value);
    if (isPadded(type, bytes)) {
      bytes = Arrays.copyOf(bytes, bytes.length + 1);
      bytes[bytes.length - 1] = PAD;
    }
    return bytes;
  }

  public static @Nullable Object decode(ColumnType type, byte @Nullable [] cell) {
    if (cell == null || cell.length == 0) {
      return null;
    }
    return CellValues.decode(
        type, isPadded(type, cell) ? Arrays.copyOf(cell, cell.length - 1) : cell);
  }

  private static boolean isPadded(ColumnType type, byte[] bytes) {
    if (type != ColumnType.STRING && type != ColumnType.BLOB) {
      return false;
    }
    for (byte each : bytes) {
      if (each != PAD) {
        return false;
      }
    }
    return true;
  }
}
