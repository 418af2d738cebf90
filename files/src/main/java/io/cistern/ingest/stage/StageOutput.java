package io.cistern.ingest.stage;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of staged bytes. A caller {@link #reserve reserves} room before it writes. */
public class StageOutput {
  static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  static final int MAX_VARINT = 10;

  private byte[] bytes = {};
  private int length;

  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  void setLength(int newLength) {
    length = newLength;
  }

  /** Empties the sink, and gives its memory back if it has grown beyond a size. */
  void clear(int keep) {
    length = 0;
    if (bytes.length > keep) {
      bytes = new byte[0];
    }
  }

  void reserve(int more) {
    roomAt(length, more);
  }

  /** Returns the array, with room for so many bytes at a position. */
  final byte[] roomAt(int position, int more) {
    if (bytes.length - position < more) {
      bytes = Arrays.copyOf(bytes, Math.max(position + more, 2 * bytes.length));
    }
    return bytes;
  }

  void varint(long value) {
    length = varint(bytes, length, value);
  }

  /** Writes a number at a position, and returns the position after it. */
  static int varint(byte[] bytes, int position, long value) {
    int at = position;
    long rest = value;
    while ((rest & ~0x7fL) != 0) {
      bytes[at++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[at] = (byte) rest;
    return at + 1;
  }

  /** Copies bytes to a position with a word to spare, and returns the position after them. */
  static int copy(byte[] source, int from, int to, byte[] bytes, int position) {
    if (to - from <= Long.BYTES && from <= source.length - Long.BYTES) {
      WORDS.set(bytes, position, (long) WORDS.get(source, from));
    } else {
      System.arraycopy(source, from, bytes, position, to - from);
    }
    return position + to - from;
  }

  /** Writes bytes after their length. It reserves its own room. */
  void sized(byte[] source, int from, int to) {
    reserve(MAX_VARINT + Long.BYTES + to - from);
    length = copy(source, from, to, bytes, varint(bytes, length, to - from));
  }
}
