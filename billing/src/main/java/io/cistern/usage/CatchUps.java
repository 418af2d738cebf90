package io.cistern.usage;

import io.cistern.column.Nanos;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds the readings of an interval meter that carry the water of a gap beside them. */
final class CatchUps {
  /**
   * The time whose water a reading carries.
   *
   * @param certain false if a busy day, or a new level of use, could have given that reading too
   */
  record Cover(long from, long to, boolean certain) {}

  /** A catch-up is at least this many times the largest ordinary reading. */
  private static final double LIKELY = 1.5;

  /** It is certain at this many times, or if the ordinary readings are many or hardly vary. */
  private static final double CERTAIN = 3;

  private static final int MANY = 100;
  private static final int FEWEST = 4;
  private static final long COMPARED = 14 * Nanos.PER_DAY;

  private final IntervalSteps steps;
  private final Reads reads;
  private final BitSet besideGap = new BitSet(0);
  private final NavigableMap<Long, Cover> found;

  /** A meter that has lately lost readings for good may have lost part of the next gap too. */
  private long losesUntil = Long.MIN_VALUE;

  private CatchUps(IntervalSteps steps) {
    this.steps = steps;
    this.reads = steps.reads();
    this.found = new TreeMap<>(steps.catchUps());
  }

  /** Returns the steps with each catch-up stretched over its gap, or over its {@link Stalls}. */
  static IntervalSteps stretch(IntervalSteps steps, BitSet stalled) {
    NavigableMap<Long, Cover> covers = new TreeMap<>(steps.catchUps());
    for (int first = stalled.nextSetBit(0), end; first >= 0; first = stalled.nextSetBit(end)) {
      end = stalled.nextClearBit(first);
      // The radio may have stalled only during an outage, whose earlier water is then lost.
      boolean heard =
          IntStream.rangeClosed(first + 1, end)
              .allMatch(step -> steps.start(step) - steps.end(step - 1) < Nanos.PER_DAY);
      covers.put(steps.reads().times[end], new Cover(steps.start(first), steps.end(end), heard));
    }
    Reads moving = steps.reads().without(stalled);
    return new CatchUps(
            new IntervalSteps(moving, steps.scale(), steps.pace(), steps.endStamped(), covers))
        .stretch();
  }

  /** Returns whether a reported amount is about what was due, give or take a busy or idle spell. */
  static boolean fits(double reported, double due) {
    return reported >= due / 4 && reported <= 4 * due;
  }

  private IntervalSteps stretch() {
    int[] afterGaps =
        IntStream.range(1, steps.size()).filter(next -> steps.missingBefore(next) > 0).toArray();
    Arrays.stream(afterGaps).forEach(next -> besideGap.set(next - 1, next + 1));
    for (int next : afterGaps) {
      // A meter that slows down and stamps the start has the water before the gap, not after it.
      boolean carried =
          (!steps.endStamped() && add(next - 1, next, steps.start(next - 1), steps.start(next)))
              || add(next, next, steps.end(next - 1), steps.end(next));
      if (!carried) {
        losesUntil = steps.start(next) + Reach.MONTH.length().toNanos();
      }
    }
    return new IntervalSteps(reads, steps.scale(), steps.pace(), steps.endStamped(), found);
  }

  /** Notes a reading as a catch-up if it is one, and returns whether it is. */
  private boolean add(int step, int afterGap, long from, long to) {
    double value = reads.value(step);
    if (value <= 0 || found.containsKey(reads.times[step])) {
      return false;
    }
    DoubleSummaryStatistics ordinary = ordinaryNear(step, afterGap);
    double due = ordinary.getAverage() * (double) (steps.missingBefore(afterGap) + 1);
    if (ordinary.getCount() < FEWEST || value <= LIKELY * ordinary.getMax() || !fits(value, due)) {
      return false;
    }
    boolean steady =
        ordinary.getMax() <= 1.1 * ordinary.getAverage() && Math.abs(value - due) <= 0.1 * due;
    // A leak that began during the gap goes on after it.
    int end = Math.min(reads.size, afterGap + 1 + FEWEST);
    int first = step == afterGap ? afterGap + 1 : afterGap;
    if (IntStream.range(first, end)
        .anyMatch(i -> !besideGap.get(i) && reads.value(i) * LIKELY >= value)) {
      return false;
    }
    boolean certain =
        first < end
            && from > losesUntil
            && (steady || ordinary.getCount() >= MANY || value > CERTAIN * ordinary.getMax());
    found.put(reads.times[step], new Cover(from, to, certain));
    return true;
  }

  /** Sums up the two weeks before a gap, or else after it, until one is too like the reading. */
  private DoubleSummaryStatistics ordinaryNear(int step, int afterGap) {
    DoubleSummaryStatistics ordinary = new DoubleSummaryStatistics();
    for (int way = -1; way <= 1 && ordinary.getCount() < FEWEST; way += 2) {
      int start = way < 0 ? afterGap - 1 : afterGap;
      for (int i = start;
          i >= 0 && i < reads.size && Math.abs(reads.times[i] - reads.times[start]) <= COMPARED;
          i += way) {
        if (!besideGap.get(i) && !steps.isCatchUp(i) && steps.paceOf(i) == steps.paceOf(step)) {
          ordinary.accept(reads.value(i));
          if (reads.value(i) * LIKELY >= reads.value(step)) {
            return ordinary;
          }
        }
      }
    }
    return ordinary;
  }
}
