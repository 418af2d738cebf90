package io.cistern.segment;

import java.math.BigDecimal;
import java.util.stream.LongStream;

/**
 * An exact sum of doubles, each counted as its shortest decimal, for those that need up to 17
 * digits, as calculated values do. It finds the digits with whole numbers alone, ten times as
 * quickly as by printing them. Use it from one thread.
 */
public final class LongDecimalSum {
  private static final int FRACTION_BITS = 52;
  private static final long LEADING_BIT = 1L << FRACTION_BITS;
  private static final long LOW_HALF = 0xffffffffL;
  private static final long SPILL_LIMIT = 1L << 62;
  private static final double LOG_OF_TWO = Math.log10(2);

  /** Between these, 17 digits take at most 26 places, and 5 to the 26th is below 2 to the 61st. */
  private static final double LEAST = 1e-9;

  private static final double GREATEST = 1e15;
  private static final long[] FIVES = LongStream.iterate(1, power -> 5 * power).limit(27).toArray();

  private final long[] unitsByPlaces = new long[FIVES.length];
  private BigDecimal spilled = BigDecimal.ZERO;

  /** Adds a value that is 0, or from 1e-9 up to 1e15 in size. Returns false for any other. */
  public boolean add(double value) {
    double size = Math.abs(value);
    if (!(size >= LEAST && size < GREATEST)) {
      return size == 0;
    }
    int places = 16 - (int) Math.floor(Math.getExponent(size) * LOG_OF_TWO);
    long units = shortestUnits(size, places);
    unitsByPlaces[places] += value < 0 ? -units : units;
    if (Math.abs(unitsByPlaces[places]) >= SPILL_LIMIT) {
      spilled = spilled.add(BigDecimal.valueOf(unitsByPlaces[places], places));
      unitsByPlaces[places] = 0;
    }
    return true;
  }

  /** Returns the sum, without trailing zeros. */
  public BigDecimal total() {
    BigDecimal total = spilled;
    for (int places = 0; places < unitsByPlaces.length; places++) {
      if (unitsByPlaces[places] != 0) {
        total = total.add(BigDecimal.valueOf(unitsByPlaces[places], places));
      }
    }
    return total.stripTrailingZeros();
  }

  /**
   * In these units the value lies between 1e16 and 2e17, and from 1 to 45 whole numbers read back
   * as it. The shortest is the one that ends in the most zeros, and of several the nearest.
   */
  private static long shortestUnits(double size, int places) {
    long mantissa = (Double.doubleToRawLongBits(size) & (LEADING_BIT - 1)) | LEADING_BIT;
    // The value is exactly whole + fraction / 2^shift units; the next double is 4 * five further.
    long five = FIVES[places];
    int shift = FRACTION_BITS + 2 - Math.getExponent(size) - places;
    long low = 4 * mantissa * five;
    long whole = (highProduct(4 * mantissa, five) << (Long.SIZE - shift)) | (low >>> shift);
    long fraction = low & ((1L << shift) - 1);

    // A number midway between two doubles reads as the even one. Below a power of two they are
    // twice as close.
    long odd = mantissa & 1;
    long least = whole - (((mantissa == LEADING_BIT ? five : 2 * five) - fraction - odd) >> shift);
    long most = whole + ((fraction + 2 * five - odd) >> shift);
    if (most - most % 100 >= least) {
      return most - most % 100;
    }
    long tens = whole / 10;
    long digit = whole % 10;
    if (most - most % 10 >= least) {
      boolean nearerUp = digit > 5 || (digit == 5 && (fraction > 0 || (tens & 1) == 1));
      return 10 * (10 * tens < least || (nearerUp && 10 * tens + 10 <= most) ? tens + 1 : tens);
    }
    return fraction + (whole & 1) > 1L << (shift - 1) ? whole + 1 : whole;
  }

  /** Returns the upper 64 bits of the product of two positive numbers, which Java 8 cannot. */
  private static long highProduct(long a, long b) {
    long middle = (a >>> 32) * (b & LOW_HALF) + (((a & LOW_HALF) * (b & LOW_HALF)) >>> 32);
    long other = (a & LOW_HALF) * (b >>> 32) + (middle & LOW_HALF);
    return (a >>> 32) * (b >>> 32) + (middle >>> 32) + (other >>> 32);
  }
}
