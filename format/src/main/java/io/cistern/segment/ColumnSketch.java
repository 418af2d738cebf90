package io.cistern.segment;

import java.util.Optional;

/**
 * A column of doubles, rounded to 16-bit levels between its least and its greatest value. Rounding
 * keeps their order, so the levels decide a comparison exactly, except for a value that has the
 * same level as the bound. Immutable.
 */
public final class ColumnSketch {
  /** One below the most that 16 bits hold, since the greatest value may be rounded up past it. */
  private static final int TOP_LEVEL = Character.MAX_VALUE - 1;

  private final double least;
  private final double levelsPerUnit;
  private final CompactDecimals levels;

  private ColumnSketch(double[] values, double least, double levelsPerUnit) {
    this.least = least;
    this.levelsPerUnit = levelsPerUnit;
    char[] rounded = new char[values.length];
    for (int row = 0; row < values.length; row++) {
      rounded[row] = (char) levelOf(values[row]);
    }
    levels = new CompactDecimals(0, rounded, 0);
  }

  /** Sketches values, unless they are all the same or their spread is not finite. */
  public static Optional<ColumnSketch> of(double[] values) {
    double least = Double.POSITIVE_INFINITY;
    double greatest = Double.NEGATIVE_INFINITY;
    for (double value : values) {
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    double levelsPerUnit = TOP_LEVEL / (greatest - least);
    return levelsPerUnit > 0 && Double.isFinite(levelsPerUnit)
        ? Optional.of(new ColumnSketch(values, least, levelsPerUnit))
        : Optional.empty();
  }

  /**
   * Returns the rows whose values lie between two bounds, both included, unless a value is too near
   * a bound to tell.
   */
  public Optional<int[]> rowsWithin(double low, double high) {
    long lowLevel = levelOf(low);
    long highLevel = levelOf(high);
    int[] rows = levels.rowsWithUnits(lowLevel, highLevel);
    for (int row : rows) {
      long level = levels.sum(row, row + 1);
      if (level == lowLevel || level == highLevel) {
        return Optional.empty();
      }
    }
    return Optional.of(rows);
  }

  /** Rounds up, so that a meter's many zeros have a level to themselves. */
  private int levelOf(double value) {
    return (int) Math.ceil((value - least) * levelsPerUnit);
  }
}
