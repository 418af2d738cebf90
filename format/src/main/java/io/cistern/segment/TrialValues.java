package io.cistern.segment;

import java.util.Arrays;

/** What a few evenly spread values say about how small a sequence can be made. */
final class TrialValues {
  private static final int SIZE = 64;
  private static final int COUNTED_RANGE = 2048;

  /** What it costs to start the two sequences of a sparse one, and the gain that is worth it. */
  private static final double SPARSE_MARGIN_BITS = 0.3;

  private final long[] sorted;
  private int commonStart;
  private int commonCount;
  private int distinct;

  private TrialValues(long[] values) {
    sorted = values;
    sort(sorted);
    for (int start = 0, end = 0; start < sorted.length; start = end, distinct++) {
      while (end < sorted.length && sorted[end] == sorted[start]) {
        end++;
      }
      if (end - start > commonCount) {
        commonStart = start;
        commonCount = end - start;
      }
    }
  }

  /** Counts values that lie close together, as readings do: comparing them takes far longer. */
  private static void sort(long[] values) {
    long least = values[0];
    long greatest = least;
    for (long value : values) {
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    if (Long.compareUnsigned(greatest - least, COUNTED_RANGE) >= 0) {
      Arrays.sort(values);
      return;
    }
    byte[] counts = new byte[(int) (greatest - least) + 1];
    long[] present = new long[counts.length / Long.SIZE + 1];
    for (long value : values) {
      int distance = (int) (value - least);
      counts[distance]++;
      present[distance / Long.SIZE] |= 1L << distance;
    }
    for (int word = 0, at = 0; word < present.length; word++) {
      for (long rest = present[word]; rest != 0; rest &= rest - 1) {
        int distance = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
        for (int end = at + counts[distance]; at < end; at++) {
          values[at] = least + distance;
        }
      }
    }
  }

  static TrialValues ofValues(long[] values) {
    long[] chosen = new long[Math.min(SIZE, values.length)];
    Arrays.setAll(chosen, i -> values[position(i, chosen.length, values.length)]);
    return new TrialValues(chosen);
  }

  static TrialValues ofSteps(long[] values) {
    long[] chosen = new long[Math.min(SIZE, values.length - 1)];
    for (int i = 0; i < chosen.length; i++) {
      int at = position(i, chosen.length, values.length - 1);
      chosen[i] = values[at + 1] - values[at];
    }
    return new TrialValues(chosen);
  }

  long median() {
    return sorted[sorted.length / 2];
  }

  long common() {
    return sorted[commonStart];
  }

  /** Estimates the bits a value, stored plainly or sparsely. */
  double bits() {
    return Math.min(riceBits(sorted), sparseBits());
  }

  boolean favoursSparse() {
    return sparseBits() < riceBits(sorted);
  }

  /** Returns whether the values are few, and far apart. */
  boolean favoursDictionary() {
    return distinct * 4 <= sorted.length * 3 && log2(distinct) + 2.5 < riceBits(sorted);
  }

  /** Returns whether the values lie closer around their median than above the given minimum. */
  boolean favoursMedian(long min) {
    return 2 * meanDistance(sorted, median()) < meanDistance(sorted, min);
  }

  private double sparseBits() {
    double share = (double) commonCount / sorted.length;
    if (share < 0.2) {
      return Double.MAX_VALUE;
    }
    long[] others = new long[sorted.length - commonCount];
    Arrays.setAll(others, i -> sorted[i < commonStart ? i : i + commonCount]);
    if (others.length == 0) {
      return SPARSE_MARGIN_BITS;
    }
    double positions = -share * log2(share) - (1 - share) * log2(1 - share);
    return positions + (1 - share) * riceBits(others) + SPARSE_MARGIN_BITS;
  }

  private static double riceBits(long[] sorted) {
    double mean =
        Math.min(
            meanDistance(sorted, sorted[0]), 2 * meanDistance(sorted, sorted[sorted.length / 2]));
    return mean < 1 ? 1 + mean : log2(mean + 0.5) + 1.45;
  }

  private static double meanDistance(long[] values, long from) {
    double sum = 0;
    for (long value : values) {
      sum += Math.abs((double) (value - from));
    }
    return sum / values.length;
  }

  /** Picks one position in each stretch, shifted so that a daily rhythm cannot fool the sample. */
  private static int position(int index, int count, int length) {
    return (int) ((long) index * length / count) + (index * 37) % (length / count);
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }
}
