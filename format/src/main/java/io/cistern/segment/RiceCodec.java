package io.cistern.segment;

/**
 * Rice codes for unsigned numbers, in blocks that each choose how many low bits to store plainly. A
 * block keeps its unary high parts apart from its low bits, so both decode without a branch for
 * each bit. On skewed readings this is about a bit a value smaller than fixed-width packing.
 */
final class RiceCodec {
  private static final int BLOCK = 128;
  private static final int WIDTH_BITS = 6;
  private static final long WINDOW_MASK = (1L << ByteSource.WINDOW) - 1;

  private RiceCodec() {}

  static void encode(long[] values, ByteSink out) {
    for (int from = 0; from < values.length; from += BLOCK) {
      int to = Math.min(from + BLOCK, values.length);
      int width = lowWidth(values, from, to);
      out.putBits(width, WIDTH_BITS);
      for (int i = from; i < to; i++) {
        long zeros = values[i] >>> width;
        for (; zeros >= Integer.SIZE; zeros -= Integer.SIZE) {
          out.putBits(0, Integer.SIZE);
        }
        out.putBits(1L << zeros, (int) zeros + 1);
      }
      long mask = (1L << width) - 1;
      for (int i = from; width > 0 && i < to; i++) {
        out.putBits(values[i] & mask, width);
      }
    }
    out.alignBits();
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

  private static int decodeHigh(ByteSource in, int start, long[] values, int from, int to) {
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
    for (int i = from, bit = start; i < to; i++, bit += width) {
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
