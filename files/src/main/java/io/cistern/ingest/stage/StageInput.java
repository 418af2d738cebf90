package io.cistern.ingest.stage;

import java.util.Arrays;

/** Reads what a {@link StageOutput} wrote. */
public final class StageInput {
  private final byte[] bytes;
  private final int end;
  private int position;

  public StageInput(byte[] bytes, int end) {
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
    int at = position;
    long next = bytes[at++];
    long value = next & 0x7f;
    for (int shift = 7; next < 0; shift += 7) {
      next = bytes[at++];
      value |= (next & 0x7f) << shift;
    }
    position = at;
    return value;
  }

  long signed() {
    long folded = varint();
    return (folded >>> 1) ^ -(folded & 1);
  }

  int halfWord() {
    position += Integer.BYTES;
    return (int) StageOutput.INTS.get(bytes, position - Integer.BYTES);
  }

  long word() {
    position += Long.BYTES;
    return (long) StageOutput.WORDS.get(bytes, position - Long.BYTES);
  }

  byte[] sized() {
    int length = (int) varint();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }
}
