package io.cistern.internal.number;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.math.LongMath;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * An exact sum of doubles, each counted as its shortest decimal, so that ten times 0.1 is 1 in any
 * order. Values of up to 15 digits, which is nearly all readings, are added as scaled longs.
 */
public final class DecimalSum {
  /** A decimal of at most 15 digits is the only one that short to name its double. */
  private static final double DIGIT_LIMIT = 1e15;

  private static final long SPILL_LIMIT = 1L << 62;
  private static final int BLOCK = 64;
  private static final int MAX_SCALE = 15;

  /** Written without an exponent, a double has 17 digits after at most two zeros. */
  private static final int PLAIN_SCALES = 20;

  private BigDecimal spilled = BigDecimal.ZERO;
  private long @Nullable [] unitsByScale;
  private long units;
  private int scale;
  private double unitsPerOne = 1;

  /** Adds a finite value. */
  public void add(double value) {
    double scaled = Math.rint(value * unitsPerOne);
    if (scaled / unitsPerOne == value
        && Math.abs(scaled) < DIGIT_LIMIT
        && Math.abs(units) < SPILL_LIMIT) {
      units += (long) scaled;
    } else {
      addSlowly(value);
    }
  }

  /** Adds finite values that are given as their raw bits. */
  public void addAll(long[] bits, int from, int to) {
    for (int start = from; start < to; start += BLOCK) {
      int end = Math.min(to, start + BLOCK);
      if (!addAtPresentScale(bits, start, end)) {
        for (int i = start; i < end; i++) {
          add(Double.longBitsToDouble(bits[i]));
        }
      }
    }
  }

  /** Adds a block, unless one of its values needs another scale. */
  private boolean addAtPresentScale(long[] bits, int from, int to) {
    double perOne = unitsPerOne;
    long sum = 0;
    for (int i = from; i < to; i++) {
      double value = Double.longBitsToDouble(bits[i]);
      double scaled = Math.rint(value * perOne);
      if (scaled / perOne != value || Math.abs(scaled) >= DIGIT_LIMIT) {
        return false;
      }
      sum += (long) scaled;
    }
    boolean fits = Math.abs(units) < SPILL_LIMIT;
    units += fits ? sum : 0;
    return fits;
  }

  public void add(BigDecimal value) {
    spilled = spilled.add(value);
  }

  public BigDecimal total() {
    BigDecimal total = spilled.add(BigDecimal.valueOf(units, scale));
    for (int places = 0; unitsByScale != null && places < PLAIN_SCALES; places++) {
      total =
          unitsByScale[places] == 0
              ? total
              : total.add(BigDecimal.valueOf(unitsByScale[places], places));
    }
    return total;
  }

  /** Returns the double that is nearest to the total divided by a count. */
  public double mean(long count) {
    double divisor = unitsPerOne * (double) count;
    if (spilled.signum() == 0
        && unitsByScale == null
        && Math.abs(units) < DIGIT_LIMIT
        && divisor < DIGIT_LIMIT) {
      return (double) units / divisor;
    }
    return total().divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue();
  }

  private void addSlowly(double value) {
    double perOne = unitsPerOne;
    for (int places = scale; places <= MAX_SCALE; places++, perOne *= 10) {
      double scaled = Math.rint(value * perOne);
      // A digit is kept in hand, so that the larger values still to come fit this scale too.
      if (Math.abs(scaled) >= DIGIT_LIMIT / 10) {
        break;
      } else if (scaled / perOne == value) {
        rescale(places);
        units += (long) scaled;
        return;
      }
    }
    addDigits(NumberOutput.toString(value, true));
  }

  private void rescale(int places) {
    long factor = LongMath.pow(10, places - scale);
    if (Math.abs(units) >= SPILL_LIMIT / factor) {
      add(BigDecimal.valueOf(units, scale));
      units = 0;
    }
    units *= factor;
    unitsPerOne *= (double) factor;
    scale = places;
  }

  /**
   * Noisy values use every digit of a double, so they are summed apart by their number of places.
   */
  private void addDigits(String shortest) {
    if (shortest.indexOf('E') >= 0) {
      add(new BigDecimal(shortest));
      return;
    }
    long digits = 0;
    for (int i = 0; i < shortest.length(); i++) {
      char c = shortest.charAt(i);
      digits = c >= '0' ? 10 * digits + (c - '0') : digits;
    }
    int places = shortest.length() - 1 - shortest.indexOf('.');
    long[] sums = unitsByScale != null ? unitsByScale : new long[PLAIN_SCALES];
    unitsByScale = sums;
    sums[places] += shortest.charAt(0) == '-' ? -digits : digits;
    if (Math.abs(sums[places]) >= SPILL_LIMIT) {
      add(BigDecimal.valueOf(sums[places], places));
      sums[places] = 0;
    }
  }
}
