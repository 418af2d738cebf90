package io.cistern.usage;

import io.cistern.column.Nanos;
import java.util.BitSet;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;

/**
 * Finds where a meter's radio went on sending "no change" while water flowed, and then reported it
 * all at once. A holiday looks the same, but does not end in one step with all the days' water.
 */
final class Stalls {
  private static final long SHORTEST = 3 * Nanos.PER_DAY;

  /** The step that ends a stall is at least this many times any other. */
  private static final int LONE = 2;

  /** An amount this many times that step is a wrong reading, and no measure of the others. */
  private static final int WILD = 10;

  private Stalls() {}

  /**
   * Returns the amounts of 0 that make up stalls.
   *
   * @param time when each amount was reported
   * @param amount each one's water, in any unit
   */
  static BitSet find(int count, IntToLongFunction time, IntToDoubleFunction amount) {
    BitSet stalled = new BitSet(0);
    for (int first = 0; first < count; first++) {
      int end = first;
      while (end < count && amount.applyAsDouble(end) == 0) {
        end++;
      }
      if (first > 0 && end > first && end < count) {
        long still = time.applyAsLong(end - 1) - time.applyAsLong(first - 1);
        if (still >= SHORTEST && endsInCatchUp(first, end, time, amount)) {
          stalled.set(first, end);
        }
      }
      first = end;
    }
    return stalled;
  }

  /** Compares the amount at {@code end} with those of the month before the stall. */
  private static boolean endsInCatchUp(
      int first, int end, IntToLongFunction time, IntToDoubleFunction amount) {
    long stalledAt = time.applyAsLong(first - 1);
    long since = stalledAt - Reach.MONTH.length().toNanos();
    double reported = amount.applyAsDouble(end);
    double sum = 0;
    double largest = 0;
    int i = first - 1;
    for (; i > 0 && time.applyAsLong(i) > since; i--) {
      double other = amount.applyAsDouble(i);
      if (other < WILD * reported) {
        sum += other;
        largest = Math.max(largest, other);
      }
    }
    long seen = stalledAt - time.applyAsLong(i);
    double due = sum * (double) (time.applyAsLong(end) - stalledAt) / (double) Math.max(1, seen);
    return seen >= Nanos.PER_DAY && reported > LONE * largest && CatchUps.fits(reported, due);
  }
}
