package io.cistern.segment;

import org.jspecify.annotations.Nullable;

/**
 * A column without nulls, as the whole units that its segment holds: 1.25 is 125 at two places.
 * Sums and comparisons on these are exact, and spare the division that makes a double. Use it from
 * one thread, unless it is {@link #compact}.
 */
public abstract class DecimalColumn {
  /** Such units have under 15 digits, and the most rows of a segment cannot overflow their sum. */
  static final long LIMIT = 1L << 42;

  private final int places;

  DecimalColumn(int places) {
    this.places = places;
  }

  /** Returns the number of decimal places. */
  public final int places() {
    return places;
  }

  /** Returns the sum of rows {@code from} up to {@code to}, in units. */
  public abstract long sum(int from, int to);

  /** Returns the least and the greatest value of rows {@code from} up to a later {@code to}. */
  public final double[] extremes(int from, int to) {
    long[] units = extremeUnits(from, to);
    return new double[] {valueOf(units[0]), valueOf(units[1])};
  }

  /** Returns the rows whose values lie between two bounds, both included. */
  public final int[] rowsWithin(double low, double high) {
    return rowsWithUnits(firstAtOrAbove(low), -firstAtOrAbove(-high));
  }

  /**
   * Returns the column in a form that threads may share, of two bytes a row, unless its units lie
   * too far apart for that.
   */
  public abstract @Nullable DecimalColumn compact();

  abstract long[] extremeUnits(int from, int to);

  abstract int[] rowsWithUnits(long least, long greatest);

  /** Returns the fewest units whose value reaches a bound, or a number beyond any in a column. */
  private long firstAtOrAbove(double bound) {
    double kept = Math.max(valueOf(-2 * LIMIT), Math.min(valueOf(2 * LIMIT), bound));
    long nearest = DoubleCodec.toUnits(Double.doubleToRawLongBits(kept), places);
    return valueOf(nearest) >= kept ? nearest : nearest + 1;
  }

  private double valueOf(long count) {
    return Double.longBitsToDouble(DoubleCodec.fromUnits(count, places));
  }
}
