package io.cistern.segment;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Units as the decoder gives them: for every row, or for those without the usual value. */
final class DecodedDecimals extends DecimalColumn {
  private final int size;
  private final long[] units;

  /** The rows that have the units, in order, if the others all have the usual value. */
  private final long @Nullable [] rows;

  private final long usual;

  /** Where among those the last run ended, and the next will probably start. */
  private int cursor;

  private DecodedDecimals(int size, long usual, long @Nullable [] rows, long[] units, int places) {
    super(places);
    this.size = size;
    this.usual = usual;
    this.rows = rows;
    this.units = units;
  }

  /** Wraps the units of every row, unless some are too large. */
  static @Nullable DecimalColumn of(long[] units, int places) {
    return areSmall(units) ? new DecodedDecimals(units.length, 0, null, units, places) : null;
  }

  /** Does the same for the units of some rows, where all the others have the usual value. */
  static @Nullable DecimalColumn sparse(
      int size, long usual, long[] rows, long[] units, int places) {
    return areSmall(usual) && areSmall(units)
        ? new DecodedDecimals(size, usual, rows, units, places)
        : null;
  }

  private static boolean areSmall(long... units) {
    long shifted = 0;
    for (long value : units) {
      shifted |= value + LIMIT;
    }
    return shifted >= 0 && shifted < 2 * LIMIT;
  }

  @Override
  public long sum(int from, int to) {
    long sum = 0;
    if (rows == null) {
      for (int row = from; row < to; row++) {
        sum += units[row];
      }
      return sum;
    }
    int first = seek(rows, from);
    int end = first;
    for (; end < rows.length && rows[end] < to; end++) {
      sum += units[end];
    }
    cursor = end;
    return sum + usual * (to - from - (end - first));
  }

  @Override
  public @Nullable DecimalColumn compact() {
    long[] extremes = extremeUnits(0, size);
    long base = extremes[0];
    if (extremes[1] - base > Character.MAX_VALUE) {
      return null;
    }
    char[] distances = new char[size];
    Arrays.fill(distances, (char) (usual - base));
    for (int i = 0; i < units.length; i++) {
      distances[rows == null ? i : (int) rows[i]] = (char) (units[i] - base);
    }
    return new CompactDecimals(base, distances, places());
  }

  @Override
  long[] extremeUnits(int from, int to) {
    int first = rows == null ? from : seek(rows, from);
    int end = rows == null ? to : seek(rows, to);
    long least = end - first < to - from ? usual : units[first];
    long greatest = least;
    for (int i = first; i < end; i++) {
      least = units[i] < least ? units[i] : least;
      greatest = units[i] > greatest ? units[i] : greatest;
    }
    return new long[] {least, greatest};
  }

  /** Returns how many of the rising rows come before a row. */
  private int seek(long[] rising, int row) {
    int index = cursor;
    while (index > 0 && rising[index - 1] >= row) {
      index--;
    }
    while (index < rising.length && rising[index] < row) {
      index++;
    }
    cursor = index;
    return index;
  }

  @Override
  int[] rowsWithUnits(long least, long greatest) {
    if (rows == null) {
      return within(units, least, greatest);
    } else if (usual >= least && usual <= greatest) {
      long[] all = new long[size];
      Arrays.fill(all, usual);
      for (int i = 0; i < rows.length; i++) {
        all[(int) rows[i]] = units[i];
      }
      return within(all, least, greatest);
    }
    int[] found = within(units, least, greatest);
    for (int i = 0; i < found.length; i++) {
      found[i] = (int) rows[found[i]];
    }
    return found;
  }

  private static int[] within(long[] values, long least, long greatest) {
    int[] found = new int[16];
    int count = 0;
    for (int i = next(values, 0, least, greatest);
        i < values.length;
        i = next(values, i + 1, least, greatest)) {
      if (count == found.length) {
        found = Arrays.copyOf(found, 4 * count);
      }
      found[count++] = i;
    }
    return Arrays.copyOf(found, count);
  }

  private static int next(long[] values, int from, long least, long greatest) {
    int i = from;
    // One branch for both bounds: a difference is negative where a value is beyond one.
    while (i < values.length && ((values[i] - least) | (greatest - values[i])) < 0) {
      i++;
    }
    return i;
  }
}
