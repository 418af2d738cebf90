package io.cistern.segment;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Doubles as decimals: whole numbers to divide by one power of ten, and for each value what to add
 * to the quotient's bits to get it exactly. For readings that were written as decimals those
 * corrections are all zero and take no space; they make every other double lossless, NaNs too.
 */
final class DoubleCodec {
  /** A decimal of at most this many digits is the only one that short to name its double. */
  static final int SHORT_DIGITS = 15;

  /** The least number with more digits than that. */
  static final long SHORT_LIMIT = 1_000_000_000_000_000L;

  /** The highest power of ten that a double holds exactly. */
  private static final int MAX_DIGITS = 22;

  private static final double[] POWERS = new double[MAX_DIGITS + 1];
  private static final int SAMPLE = 32;
  private static final double BITS_PER_DIGIT = 3.32;
  private static final int BITS_TO_PLACE_A_CORRECTION = 4;

  static {
    POWERS[0] = 1;
    for (int digits = 1; digits <= MAX_DIGITS; digits++) {
      POWERS[digits] = 10 * POWERS[digits - 1];
    }
  }

  private DoubleCodec() {}

  /** Writes doubles that are given as their raw bits. */
  static void encode(long[] bits, ByteSink out) {
    int digits = chooseDigits(sample(bits));
    double power = POWERS[digits];
    long[] units = new long[bits.length];
    boolean exact = toUnits(bits, power, units);
    out.putByte((digits << 1) | (exact ? 0 : 1));
    LongEncoder.encode(units, out);
    if (!exact) {
      LongEncoder.encode(corrections(bits, power, units), out);
    }
  }

  /** Fills in the units, and returns whether they give every value back. */
  private static boolean toUnits(long[] bits, double power, long[] units) {
    long differences = 0;
    for (int i = 0; i < bits.length; i++) {
      units[i] = unitsOf(bits[i], power);
      differences |= bits[i] ^ bitsOf(units[i], power);
    }
    return differences == 0;
  }

  private static long[] corrections(long[] bits, double power, long[] units) {
    long[] corrections = new long[bits.length];
    for (int i = 0; i < bits.length; i++) {
      corrections[i] = bits[i] - bitsOf(units[i], power);
    }
    return corrections;
  }

  static long[] decode(ByteSource in, int count) {
    int header = in.getByte();
    double power = POWERS[in.bounded(header >> 1, MAX_DIGITS)];
    long[] bits = LongDecoder.decode(in, count);
    for (int i = 0; i < count; i++) {
      bits[i] = bitsOf(bits[i], power);
    }
    if ((header & 1) != 0) {
      long[] corrections = LongDecoder.decode(in, count);
      for (int i = 0; i < count; i++) {
        bits[i] += corrections[i];
      }
    }
    return bits;
  }

  /** Returns the units of doubles that need no corrections. */
  static @Nullable DecimalColumn decodeDecimals(ByteSource in, int count) {
    int header = in.getByte();
    return (header & 1) != 0 || header >> 1 > SHORT_DIGITS
        ? null
        : LongDecoder.decodeDecimals(in, count, header >> 1);
  }

  /** Rounds a double, given as its bits, to whole units of a decimal place: 1.25 to 125 at two. */
  static long toUnits(long bits, int places) {
    return unitsOf(bits, POWERS[places]);
  }

  /** Returns the bits of the double that is nearest to so many units. */
  static long fromUnits(long units, int places) {
    return bitsOf(units, POWERS[places]);
  }

  private static long unitsOf(long bits, double power) {
    double scaled = Math.rint(Double.longBitsToDouble(bits) * power);
    return Math.abs(scaled) < 0x1p62 ? (long) scaled : 0;
  }

  private static long bitsOf(long units, double power) {
    return Double.doubleToRawLongBits((double) units / power);
  }

  /** Takes from each stretch a value that is new and not zero, as the others cost little anyway. */
  private static long[] sample(long[] bits) {
    long[] chosen = new long[Math.min(SAMPLE, bits.length)];
    int stretch = (bits.length + SAMPLE - 1) / SAMPLE;
    int count = 0;
    for (int i = 0; i < bits.length; i++) {
      if (bits[i] != 0 && (count == 0 || bits[i] != chosen[count - 1])) {
        chosen[count++] = bits[i];
        i += stretch - 1;
      }
    }
    return Arrays.copyOf(chosen, count);
  }

  private static int chooseDigits(long[] sample) {
    int best = 0;
    double bestCost = Double.MAX_VALUE;
    for (int digits = 0; digits <= MAX_DIGITS; digits++) {
      double cost = digits * BITS_PER_DIGIT * sample.length;
      if (cost >= bestCost) {
        break;
      }
      for (long bits : sample) {
        long correction = bits - bitsOf(unitsOf(bits, POWERS[digits]), POWERS[digits]);
        if (correction != 0) {
          int width = Long.SIZE - Long.numberOfLeadingZeros(ByteSink.zigzag(correction));
          cost += BITS_TO_PLACE_A_CORRECTION + width;
        }
      }
      if (cost < bestCost) {
        best = digits;
        bestCost = cost;
      }
    }
    return best;
  }
}
