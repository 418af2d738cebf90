package io.cistern.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds bytes in text, eight at a time. */
final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private ByteSearch() {}

  /** Returns the position of the first such byte, or {@code to}. */
  static int indexOf(byte[] text, int from, int to, byte wanted) {
    int at = from;
    while (at + Long.BYTES <= to && below((long) WORDS.get(text, at) ^ (wanted * ONES), 1) == 0) {
      at += Long.BYTES;
    }
    while (at < to && text[at] != wanted) {
      at++;
    }
    return at;
  }

  /** Returns the position of the first ASCII delimiter or line break, or {@code to}. */
  static int cellEnd(byte[] text, int from, int to, byte delimiter) {
    int at = from;
    while (at + Long.BYTES <= to) {
      long word = (long) WORDS.get(text, at);
      long hits = below(word ^ (delimiter * ONES), 1) | below(word, '\r' + 1);
      if (hits != 0) {
        at += Long.numberOfTrailingZeros(hits) >>> 3;
        break;
      }
      at += Long.BYTES;
    }
    while (at < to && text[at] != delimiter && text[at] != '\n' && text[at] != '\r') {
      at++;
    }
    return at;
  }

  /** Marks the bytes of a word that are less than a bound. Only the lowest mark is reliable. */
  private static long below(long word, int bound) {
    return (word - bound * ONES) & ~word & HIGH_BITS;
  }
}
