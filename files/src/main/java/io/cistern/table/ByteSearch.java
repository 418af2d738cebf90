package io.cistern.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Finds and compares bytes in text, eight at a time. */
public final class ByteSearch {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** A byte times this is a word of eight such bytes. */
  public static final long ONES = 0x0101010101010101L;

  public static final long HIGH_BITS = 0x8080808080808080L;

  private ByteSearch() {}

  /** Returns the position of the first such byte, or {@code to}. */
  static int indexOf(byte[] text, int from, int to, byte wanted) {
    int at = from;
    while (at + Long.BYTES <= to && below(word(text, at) ^ (wanted * ONES), 1) == 0) {
      at += Long.BYTES;
    }
    while (at < to && text[at] != wanted) {
      at++;
    }
    return at;
  }

  /** Returns the position of the first ASCII delimiter or line break, or {@code to}. */
  public static int cellEnd(byte[] text, int from, int to, byte delimiter) {
    int at = from;
    while (at + Long.BYTES <= to) {
      long hits = cellEnds(word(text, at), delimiter * ONES);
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

  /**
   * Marks a word's first byte that is a delimiter or may be a line break, and perhaps later ones.
   */
  static long cellEnds(long word, long delimiters) {
    return (((word ^ delimiters) - ONES) | (word - ('\r' + 1) * ONES)) & ~word & HIGH_BITS;
  }

  static boolean isAscii(byte[] text, int from, int to) {
    long all = 0;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      all |= word(text, at);
    }
    for (; at < to; at++) {
      all |= text[at];
    }
    return (all & HIGH_BITS) == 0;
  }

  /** Compares two spans of one length. For short ones, the JDK's way costs several times more. */
  public static boolean same(byte[] one, int from, byte[] other, int otherFrom, int length) {
    if (length > 2 * Long.BYTES
        || length == 0
        || from + Long.BYTES > one.length
        || otherFrom + Long.BYTES > other.length) {
      return Arrays.equals(one, from, from + length, other, otherFrom, otherFrom + length);
    }
    long first = word(one, from) ^ word(other, otherFrom);
    int rest = length - Long.BYTES;
    return rest <= 0
        ? first << (-rest * Byte.SIZE) == 0
        : (first | (word(one, from + rest) ^ word(other, otherFrom + rest))) == 0;
  }

  /** Returns eight bytes, the first one lowest. */
  public static long word(byte[] text, int at) {
    return (long) WORDS.get(text, at);
  }

  /** Marks the bytes of a word that are less than a bound. Only the lowest mark is reliable. */
  public static long below(long word, int bound) {
    return (word - bound * ONES) & ~word & HIGH_BITS;
  }
}
