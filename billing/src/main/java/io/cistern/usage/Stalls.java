package io.cistern.usage;

import io.cistern.column.Nanos;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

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

  /**
   * Without days of use before it to go by, that step is at least this many times the next ones.
   */
  private static final int FAR_ABOVE = 4;

  /** A step that is more than the use of this many days is a wrong reading. */
  private static final int MOST_DAYS = 60;

  /** So many reads after it show the use, even before three days have passed. */
  private static final int FEWEST_AFTER = 12;

  private Stalls() {}

  /**
   * Returns the amounts of 0 that make up stalls.
   *
   * @param amount the water that each of the reads reports, in any unit
   */
  static BitSet find(Reads reads, IntToDoubleFunction amount) {
    BitSet stalled = new BitSet(0);
    // From each use, look three days on and then back for the next: few reads need a look.
    for (int used = 0; used < reads.size; ) {
      int later = reads.countBefore(reads.times[used] + SHORTEST);
      if (later == reads.size) {
        break;
      }
      int next = later;
      while (next > used && amount.applyAsDouble(next) == 0) {
        next--;
      }
      if (next == used) {
        next = later;
        while (next < reads.size && amount.applyAsDouble(next) == 0) {
          next++;
        }
        if (next < reads.size) {
          boolean whole = endsInCatchUp(used + 1, next, reads, amount);
          stalled.set(whole ? used + 1 : Math.max(used + 1, resumed(next, reads, amount)), next);
        }
      }
      used = next;
    }
    return stalled;
  }

  /** Returns the reads of a register that make up stalls. */
  static BitSet ofRegister(Reads reads) {
    IntToDoubleFunction rise =
        read -> read == 0 ? Double.NaN : Math.max(0, reads.value(read) - reads.value(read - 1));
    BitSet stalled = find(reads, rise);
    // The radio may also have stalled during an outage, so that the read after it is an old one.
    stalled.or(find(reads, read -> endsOutage(reads, read) ? 0 : rise.applyAsDouble(read)));
    return stalled;
  }

  private static boolean endsOutage(Reads reads, int read) {
    long[] times = reads.times;
    return read > 0
        && times[read] - times[read - 1] >= SHORTEST
        && read + 1 < reads.size
        && times[read + 1] - times[read] < SHORTEST / 2;
  }

  /**
   * A radio may also stall while the house is empty, and miss only the days since people came back.
   * If the amount at {@code end} is the water of several days like those after it, this returns the
   * read twice as many days back, since their use is only roughly known. Otherwise it returns
   * {@code end}.
   */
  private static int resumed(int end, Reads reads, IntToDoubleFunction amount) {
    long[] times = reads.times;
    int later = reads.countBefore(times[end] + SHORTEST);
    int last = Math.min(later, reads.size - 1);
    if ((last < later && last - end < FEWEST_AFTER)
        || times[end] - times[end - 1] > 2 * Nanos.PER_DAY) {
      return end;
    }
    DoubleSummaryStatistics after =
        IntStream.rangeClosed(end + 1, last).mapToDouble(amount).summaryStatistics();
    double reported = amount.applyAsDouble(end);
    double days = reported / after.getSum() * (double) (times[last] - times[end]) / Nanos.PER_DAY;
    boolean catchesUp =
        days > (double) SHORTEST / Nanos.PER_DAY
            && days < MOST_DAYS
            && reported > FAR_ABOVE * after.getMax();
    return catchesUp ? reads.countBefore(times[end] - (long) (2 * days * Nanos.PER_DAY)) : end;
  }

  /** Compares the amount at {@code end} with those of the month before the stall. */
  private static boolean endsInCatchUp(
      int first, int end, Reads reads, IntToDoubleFunction amount) {
    long[] times = reads.times;
    long stalledAt = times[first - 1];
    long since = stalledAt - Reach.MONTH.length().toNanos();
    double reported = amount.applyAsDouble(end);
    double length = (double) (times[end] - times[end - 1]);
    double sum = 0;
    double largest = 0;
    long seen = 0;
    long idle = 0;
    for (int i = first - 1; i > 0 && times[i] > since; i--) {
      double other = amount.applyAsDouble(i);
      long time = times[i] - times[i - 1];
      idle = other == 0 ? idle + time : 0;
      // A holiday says nothing of the use at home, so only its first day counts.
      seen += idle <= Nanos.PER_DAY ? time : 0;
      if (other < WILD * reported) {
        sum += other;
        // What came after a gap is the water of more time.
        largest = Math.max(largest, other * Math.min(1, length / time));
      }
    }
    double due = sum * (double) (times[end] - stalledAt) / (double) Math.max(1, seen);
    // A leak that began meanwhile goes on after it.
    if (end + 1 < reads.size) {
      double share = Math.min(1, length / (double) (times[end + 1] - times[end]));
      largest = Math.max(largest, amount.applyAsDouble(end + 1) * share);
    }
    return seen >= Nanos.PER_DAY && reported > LONE * largest && CatchUps.fits(reported, due);
  }
}
