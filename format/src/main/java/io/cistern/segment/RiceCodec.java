package io.cistern.segment;

import java.util.stream.IntStream;

/**
 * Rice codes for unsigned numbers, in blocks that each choose how many low bits to store plainly. A
 * block keeps its unary high parts apart from its low bits, so both decode without a branch for
 * each bit. On skewed readings this is about a bit a value smaller than fixed-width packing.
 */
final class RiceCodec {
  private static final int BLOCK = 128;
  private static final int WIDTH_BITS = 6;

  /** The most that a sink takes at once. */
  private static final int MOST_BITS = 63;

  private static final long WINDOW_MASK = (1L << ByteSource.WINDOW) - 1;

  /**
   * For each byte, in groups of four bits: the zeros before each of up to eight ones, the count of
   * ones, and the zeros after the last.
   */
  private static final long[] RUNS = IntStream.range(0, 256).mapToLong(RiceCodec::runsOf).toArray();

  private RiceCodec() {}

  static void encode(long[] values, ByteSink out) {
    for (int from = 0; from < values.length; from += BLOCK) {
      int to = Math.min(from + BLOCK, values.length);
      int width = lowWidth(values, from, to);
      out.putBits(width, WIDTH_BITS);
      encodeHigh(values, from, to, width, out);
      if (width > 0) {
        encodeLow(values, from, to, width, out);
      }
    }
    out.alignBits();
  }

  /** Writes unary numbers, as many at a time as fit in a word. */
  private static void encodeHigh(long[] values, int from, int to, int width, ByteSink out) {
    long ones = 0;
    long count = 0;
    for (int i = from; i < to; i++) {
      count += values[i] >>> width;
      for (; count >= MOST_BITS; count -= MOST_BITS) {
        out.putBits(ones, MOST_BITS);
        ones = 0;
      }
      ones |= 1L << count++;
    }
    out.putBits(ones, (int) count);
  }

  private static void encodeLow(long[] values, int from, int to, int width, ByteSink out) {
    long mask = (1L << width) - 1;
    long bits = 0;
    int count = 0;
    for (int i = from; i < to; i++) {
      if (count + width > MOST_BITS) {
        out.putBits(bits, count);
        bits = 0;
        count = 0;
      }
      bits |= (values[i] & mask) << count;
      count += width;
    }
    out.putBits(bits, count);
  }

  /** Returns {@code count} values, followed by {@code spare} unused places. */
  static long[] decode(ByteSource in, int count, int spare) {
    long[] values = new long[count + spare];
    int bit = in.position() * Byte.SIZE;
    for (int from = 0; from < count; from += BLOCK) {
      int to = Math.min(from + BLOCK, count);
      int width = (int) in.bitsAt(bit) & ((1 << WIDTH_BITS) - 1);
      bit = decodeHigh(in, bit + WIDTH_BITS, values, from, to);
      if (width > 0) {
        decodeLow(in, bit, width, values, from, to);
        bit += width * (to - from);
      }
    }
    in.skipToBit(bit);
    return values;
  }

  /**
   * Reads unary numbers a byte at a time. It stores eight for each byte, however many end there,
   * and the next byte overwrites the spare ones: that is quicker than a branch for each.
   */
  private static int decodeHigh(ByteSource in, int start, long[] values, int from, int to) {
    int i = from;
    int bit = start;
    long zeros = 0;
    long window = 0;
    for (int left = 0; i < to - Byte.SIZE; left -= Byte.SIZE, bit += Byte.SIZE) {
      if (left == 0) {
        window = in.bitsAt(bit);
        left = ByteSource.WINDOW;
      }
      long runs = RUNS[(int) window & 0xff];
      window >>>= Byte.SIZE;
      values[i + 7] = (runs >> 28) & 7;
      values[i + 6] = (runs >> 24) & 7;
      values[i + 5] = (runs >> 20) & 7;
      values[i + 4] = (runs >> 16) & 7;
      values[i + 3] = (runs >> 12) & 7;
      values[i + 2] = (runs >> 8) & 7;
      values[i + 1] = (runs >> 4) & 7;
      values[i] = zeros + (runs & 7);
      int ones = (int) (runs >> 32) & 0xf;
      i += ones;
      // Zeros carry over a byte that has no one.
      zeros = (zeros & ((ones - 1) >> 31)) + (runs >> 36);
    }
    return decodeLastHigh(in, bit - (int) zeros, values, i, to);
  }

  private static long runsOf(int bits) {
    long runs = 0;
    int ones = 0;
    int zeros = 0;
    for (int bit = 0; bit < Byte.SIZE; bit++) {
      if (((bits >> bit) & 1) == 0) {
        zeros++;
      } else {
        runs |= (long) zeros << (4 * ones++);
        zeros = 0;
      }
    }
    return runs | ((long) ones << 32) | ((long) zeros << 36);
  }

  private static int decodeLastHigh(ByteSource in, int start, long[] values, int from, int to) {
    int next = start;
    for (int i = from, window = start; i < to; window += ByteSource.WINDOW) {
      long ones = in.bitsAt(window) & WINDOW_MASK;
      for (; ones != 0 && i < to; ones &= ones - 1) {
        int one = window + Long.numberOfTrailingZeros(ones);
        values[i++] = (long) one - next;
        next = one + 1;
      }
    }
    return next;
  }

  private static void decodeLow(
      ByteSource in, int start, int width, long[] values, int from, int to) {
    long mask = (1L << width) - 1;
    int i = from;
    int bit = start;
    // Most readings are this narrow, so that one window holds eight.
    for (; 8 * width <= ByteSource.WINDOW && i <= to - 8; i += 8, bit += 8 * width) {
      long window = in.bitsAt(bit);
      for (int j = 0; j < 8; j++, window >>>= width) {
        values[i + j] = (values[i + j] << width) | (window & mask);
      }
    }
    for (; i < to; i++, bit += width) {
      long low = in.bitsAt(bit);
      if (width > ByteSource.WINDOW) {
        low = (low & WINDOW_MASK) | (in.bitsAt(bit + ByteSource.WINDOW) << ByteSource.WINDOW);
      }
      values[i] = (values[i] << width) | (low & mask);
    }
  }

  /** The width of the mean is near the best, and bounds the high parts at three bits a value. */
  private static int lowWidth(long[] values, int from, int to) {
    long any = 0;
    long sum = 0;
    for (int i = from; i < to; i++) {
      any |= values[i];
      sum += values[i];
    }
    boolean sumMayOverflow = any >>> ByteSource.WINDOW != 0;
    long typical = sumMayOverflow ? any : sum / (to - from);
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(typical | 1);
  }
}
