package io.cistern.aggregate;

import com.google.common.math.LongMath;
import io.cistern.text.Decimals;
import java.math.BigDecimal;
import java.math.MathContext;

/**
 * An exact sum of doubles, each counted as its shortest decimal, so that ten times 0.1 is 1 in any
 * order. Values of up to 15 digits, which is nearly all readings, are added as scaled longs.
 */
public final class DecimalSum {
  /** A decimal of at most 15 digits is the only one that short to name its double. */
  private static final double DIGIT_LIMIT = 1e15;

  private static final long SPILL_LIMIT = 1L << 62;
  private static final int MAX_SCALE = 15;

  private BigDecimal spilled = BigDecimal.ZERO;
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
      addSlowly(Decimals.shortest(value));
    }
  }

  public void add(BigDecimal value) {
    spilled = spilled.add(value);
  }

  public BigDecimal total() {
    return spilled.add(BigDecimal.valueOf(units, scale));
  }

  /** Returns the double that is nearest to the total divided by a count. */
  public double mean(long count) {
    double divisor = unitsPerOne * (double) count;
    if (spilled.signum() == 0 && Math.abs(units) < DIGIT_LIMIT && divisor < DIGIT_LIMIT) {
      return (double) units / divisor;
    }
    return total().divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue();
  }

  private void addSlowly(BigDecimal value) {
    spilled = total().add(value);
    units = 0;
    if (value.scale() > scale && value.scale() <= MAX_SCALE && value.precision() < MAX_SCALE) {
      scale = value.scale();
      unitsPerOne = (double) LongMath.pow(10, scale);
    }
  }
}
