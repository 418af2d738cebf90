package io.cistern.ingest;

import java.util.Arrays;

/** Reads what a {@link LaneSink} wrote. */
final class LaneCursor {
  private final byte[] bytes;
  private final int end;
  private int position;

  LaneCursor(byte[] bytes, int end) {
    this.bytes = bytes;
    this.end = end;
  }

  byte[] bytes() {
    return bytes;
  }

  int position() {
    return position;
  }

  boolean hasMore() {
    return position < end;
  }

  void skip(int length) {
    position += length;
  }

  long varint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  long signed() {
    long folded = varint();
    return (folded >>> 1) ^ -(folded & 1);
  }

  int halfWord() {
    position += Integer.BYTES;
    return (int) LaneSink.INTS.get(bytes, position - Integer.BYTES);
  }

  long word() {
    position += Long.BYTES;
    return (long) LaneSink.WORDS.get(bytes, position - Long.BYTES);
  }

  byte[] sized() {
    int length = (int) varint();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }
}
