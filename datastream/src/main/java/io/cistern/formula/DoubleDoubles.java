package io.cistern.formula;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * A vector of double-doubles: each number is {@code high + low}, which carries about 31 digits. A
 * result that may be inexact beyond that becomes NaN, and {@link Pipeline} calculates it again as a
 * fraction.
 *
 * <p>With Commons Numbers' {@code BigFraction} for every point instead, {@code datapoints} of a
 * million points of 17 digits took half as much processor time again.
 */
final class DoubleDoubles {
  static final int SIZE = 512;

  /** A sum smaller than this share of an operand has lost too many digits. */
  private static final double CANCELLATION = 0x1p-16;

  /** How near to halfway between two doubles a number may come before its rounding is in doubt. */
  private static final double DOUBT = 1 + 0x1p-13;

  /**
   * How near a scaled double may come to a tie between two decimals before the choice is in doubt.
   */
  private static final double TIE = 0x1p-40;

  private static final double HUGE = 0x1p200;

  /** By binary exponent: the power of ten that scales the gap between doubles to 0.1 up to 1. */
  private static final double[] SCALES = new double[2048];

  private static final double[] HALF_GAPS = new double[SCALES.length];

  static {
    // Beyond these exponents a scale would not be exact. Zero, at index 0, is its own decimal.
    Arrays.fill(SCALES, 1, SCALES.length, Double.NaN);
    for (int exponent = -20; exponent < 52; exponent++) {
      double gap = Math.scalb(1.0, exponent - 52);
      double scale = 1;
      while (gap * scale * 10 < 1) {
        scale *= 10;
      }
      int index = exponent + Double.MAX_EXPONENT;
      SCALES[index] = scale;
      HALF_GAPS[index] = gap * scale / 2;
    }
    SCALES[0] = 1;
    HALF_GAPS[0] = 1;
  }

  private final double[] high = new double[SIZE];
  private final double[] low = new double[SIZE];
  private final double[] work = new double[SIZE];
  private final double[] reach = new double[SIZE];

  /**
   * Takes each double as its shortest decimal: for 0.1, {@code high} is the double 0.1 and {@code
   * low} is -5.55e-18, its distance from one tenth.
   *
   * <p>Each double is scaled by a power of ten until its neighbours are 0.1 to 1 away. If a whole
   * number then lies within half that gap, it is the shortest decimal; if not, the nearest tenth
   * is. The loops have no branches, so that the compiler turns them into vector instructions.
   */
  void load(double[] values, int from, int count) {
    System.arraycopy(values, from, high, 0, count);
    for (int i = 0; i < count; i++) {
      int index = (int) (Double.doubleToRawLongBits(high[i]) >>> 52) & 0x7ff;
      low[i] = SCALES[index];
      reach[i] = HALF_GAPS[index];
    }
    for (int i = 0; i < count; i++) {
      double scaled = high[i] * low[i];
      double distance = (Math.rint(scaled) - scaled) - Math.fma(high[i], low[i], -scaled);
      work[i] = distance - Math.rint(distance);
    }
    for (int i = 0; i < count; i++) {
      reach[i] = Math.abs(work[i]) - reach[i];
    }
    for (int i = 0; i < count; i++) {
      double beyond = Math.min(1, Math.max(0, reach[i] * HUGE));
      work[i] -= beyond * Math.rint(work[i] * 10) * 0.1;
    }
    for (int i = 0; i < count; i++) {
      low[i] = work[i] / low[i];
    }
    for (int i = 0; i < count; i++) {
      if (Math.abs(reach[i]) < TIE || Math.abs(Math.abs(work[i]) - 0.05) < TIE) {
        low[i] = Double.NaN;
      }
    }
  }

  void fill(double highPart, double lowPart, int count) {
    Arrays.fill(high, 0, count, highPart);
    Arrays.fill(low, 0, count, lowPart);
  }

  void copy(DoubleDoubles other, int count) {
    System.arraycopy(other.high, 0, high, 0, count);
    System.arraycopy(other.low, 0, low, 0, count);
  }

  /**
   * Adds {@code sign} times another vector.
   *
   * @param given whether both hold inputs or constants, so that a difference of 0 is exact
   */
  void add(DoubleDoubles other, double sign, boolean given, int count) {
    for (int i = 0; i < count; i++) {
      double first = high[i];
      double second = sign * other.high[i];
      double sum = first + second;
      double part = sum - first;
      double rest = (first - (sum - part)) + (second - part) + (low[i] + sign * other.low[i]);
      high[i] = sum;
      low[i] = rest;
      work[i] = first;
    }
    for (int i = 0; i < count; i++) {
      if (Math.abs(high[i]) < Math.abs(work[i]) * CANCELLATION
          && !(given && high[i] == 0 && low[i] == 0)) {
        low[i] = Double.NaN;
      }
    }
    for (int i = 0; i < count; i++) {
      set(i, high[i], low[i]);
    }
  }

  void multiply(DoubleDoubles other, int count) {
    for (int i = 0; i < count; i++) {
      double first = high[i];
      double second = other.high[i];
      double product = first * second;
      set(i, product, Math.fma(first, second, -product) + (first * other.low[i] + low[i] * second));
    }
  }

  void divide(DoubleDoubles other, int count) {
    for (int i = 0; i < count; i++) {
      double divisor = other.high[i];
      double quotient = high[i] / divisor;
      double rest = Math.fma(-quotient, divisor, high[i]) + (low[i] - quotient * other.low[i]);
      set(i, quotient, rest / divisor);
    }
  }

  /** Negates every number, or only the negative ones. */
  void negate(boolean all, int count) {
    for (int i = 0; i < count; i++) {
      if (all || high[i] < 0) {
        high[i] = -high[i];
        low[i] = -low[i];
      }
    }
  }

  /** Keeps the greater of each pair for a positive sign, and the lesser for a negative one. */
  void pick(DoubleDoubles other, double sign, int count) {
    for (int i = 0; i < count; i++) {
      double lead = sign * ((other.high[i] - high[i]) + (other.low[i] - low[i]));
      if (lead > 0) {
        high[i] = other.high[i];
        low[i] = other.low[i];
      } else if (Double.isNaN(lead)) {
        low[i] = Double.NaN;
      }
    }
  }

  /** Applies a function to each nearest double, and takes its result as a shortest decimal. */
  void map(DoubleUnaryOperator function, int count) {
    for (int i = 0; i < count; i++) {
      high[i] = function.applyAsDouble(nearest(i));
    }
    load(high, 0, count);
  }

  /** Returns the double nearest to a number, or NaN if that is in doubt. */
  double nearest(int i) {
    return high[i] + low[i] * DOUBT == high[i] ? high[i] + 0.0 : Double.NaN;
  }

  private void set(int i, double main, double rest) {
    double sum = main + rest;
    high[i] = sum;
    low[i] = rest - (sum - main);
  }
}
