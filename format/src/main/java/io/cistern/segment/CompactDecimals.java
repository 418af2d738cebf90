package io.cistern.segment;

import java.util.Arrays;

/** Units as 16-bit distances from the least of them. Immutable. */
final class CompactDecimals extends DecimalColumn {
  /** A search passes over this many rows at once where their greatest is too small. */
  private static final int BLOCK_ROWS = 32;

  private final long base;
  private final char[] distances;
  private final char[] greatestOfBlocks;

  CompactDecimals(long base, char[] distances, int places) {
    super(places);
    this.base = base;
    this.distances = distances;
    greatestOfBlocks = new char[(distances.length + BLOCK_ROWS - 1) / BLOCK_ROWS];
    for (int block = 0; block < greatestOfBlocks.length; block++) {
      int greatest = 0;
      for (int row = block * BLOCK_ROWS, end = endOf(block); row < end; row++) {
        greatest = Math.max(greatest, distances[row]);
      }
      greatestOfBlocks[block] = (char) greatest;
    }
  }

  @Override
  public long sum(int from, int to) {
    long sum = base * (to - from);
    for (int row = from; row < to; row++) {
      sum += distances[row];
    }
    return sum;
  }

  @Override
  public DecimalColumn compact() {
    return this;
  }

  @Override
  long[] extremeUnits(int from, int to) {
    int least = distances[from];
    int greatest = least;
    for (int row = from; row < to; row++) {
      least = Math.min(least, distances[row]);
      greatest = Math.max(greatest, distances[row]);
    }
    return new long[] {base + least, base + greatest};
  }

  @Override
  int[] rowsWithUnits(long least, long greatest) {
    long low = least - base;
    long high = greatest - base;
    int[] found = new int[BLOCK_ROWS];
    int count = 0;
    for (int block = 0; block < greatestOfBlocks.length; block++) {
      if (greatestOfBlocks[block] < low) {
        continue;
      }
      if (count + BLOCK_ROWS > found.length) {
        found = Arrays.copyOf(found, 4 * found.length);
      }
      for (int row = block * BLOCK_ROWS, end = endOf(block); row < end; row++) {
        // Without a branch: a difference is negative where a value is beyond a bound.
        found[count] = row;
        count += (int) (~((distances[row] - low) | (high - distances[row])) >>> 63);
      }
    }
    return Arrays.copyOf(found, count);
  }

  private int endOf(int block) {
    return Math.min(distances.length, (block + 1) * BLOCK_ROWS);
  }
}
