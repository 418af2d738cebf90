package io.cistern.ingest.stage;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of staged bytes. A caller {@link #reserve reserves} room before it writes. */
public final class StageOutput {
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

  void truncate(int newLength) {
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
    if (bytes.length - length < more) {
      bytes = Arrays.copyOf(bytes, Math.max(length + more, 2 * bytes.length));
    }
  }

  void varint(long value) {
    int at = length;
    long rest = value;
    while ((rest & ~0x7fL) != 0) {
      bytes[at++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[at] = (byte) rest;
    length = at + 1;
  }

  void signed(long value) {
    varint((value << 1) ^ (value >> 63));
  }

  void halfWord(int value) {
    INTS.set(bytes, length, value);
    length += Integer.BYTES;
  }

  void word(long value) {
    WORDS.set(bytes, length, value);
    length += Long.BYTES;
  }

  void append(byte[] source, int from, int to) {
    System.arraycopy(source, from, bytes, length, to - from);
    length += to - from;
  }

  /** Writes bytes after their length. It reserves its own room. */
  void sized(byte[] source, int from, int to) {
    reserve(MAX_VARINT + to - from);
    varint(to - from);
    append(source, from, to);
  }
}
