package io.cistern.usage;

import io.cistern.column.Nanos;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Nets an interval meter's negative readings against their rebounds. Intervals are often the
 * differences of a register, where one wrong read gives a pair such as -15000 and 15020.
 */
final class Rebounds {
  /** How far from a large negative reading its rebound may be. */
  static final long LATEST = 3 * Nanos.PER_DAY;

  /** A negative reading, and the rebound that it was taken off. */
  record Pair(long negativeAt, long reboundAt, BigDecimal value) {}

  /** How many readings before a small one its rebound may be. */
  private static final int EARLIEST = 2;

  private static final int COMPARED = 24;

  private final List<Pair> pairs = new ArrayList<>(0);
  private Reads reads;

  Rebounds(Reads given) {
    this.reads = given;
    for (int i = 0; i < reads.size; i++) {
      if (reads.value(i) < 0 && Double.isFinite(reads.value(i))) {
        net(i);
      }
    }
  }

  /** Returns the readings with each pair's sum in place of its rebound, and 0 for its negative. */
  Reads netted() {
    return reads;
  }

  List<Pair> pairs() {
    return pairs;
  }

  /** Returns what netting has moved to before a time, in the meter's unit. */
  BigDecimal movedBefore(long time) {
    BigDecimal moved = BigDecimal.ZERO;
    for (Pair pair : pairs) {
      if ((pair.negativeAt < time) != (pair.reboundAt < time)) {
        moved = pair.reboundAt < time ? moved.add(pair.value) : moved.subtract(pair.value);
      }
    }
    return moved;
  }

  /** Returns whether one of the last readings is so large that a negative one may follow it. */
  static boolean mayAwaitNegative(Reads reads, int end) {
    int first = Math.max(0, end - EARLIEST);
    return reads.largest(first, end) > 2 * reads.largest(first - COMPARED, first);
  }

  private void net(int negative) {
    double size = -reads.value(negative);
    int first = Math.max(0, negative - EARLIEST);
    double ordinary =
        first > 0
            ? reads.largest(first - COMPARED, first)
            : reads.largest(negative + 2, negative + 2 + COMPARED);
    // An ordinary reading further off could be taken for the rebound of a small negative one.
    int end =
        size > 2 * ordinary ? reads.countBefore(reads.times[negative] + LATEST + 1) : negative;
    IntStream beside = IntStream.range(first, Math.min(reads.size, Math.max(end, negative + 2)));
    // A spike further back has not been judged yet, and is no measure of what is ordinary.
    int earliest = Math.min(first, reads.countBefore(reads.times[negative] - LATEST));
    double longAgo = earliest > 0 ? reads.largest(earliest - COMPARED, earliest) : ordinary;
    if (!net(negative, beside, ordinary) && size > 2 * longAgo) {
      net(negative, IntStream.range(earliest, first), longAgo);
    }
  }

  /** Nets a negative reading against the first of some others that is its rebound, if one is. */
  private boolean net(int negative, IntStream candidates, double ordinary) {
    double size = -reads.value(negative);
    for (int i : candidates.toArray()) {
      double rest = reads.value(i) - size;
      if (rest >= 0
          && rest <= Math.max(3 * ordinary, size / 2)
          && reads.value(i) > 1.5 * ordinary
          && size >= reads.value(i) / 5) {
        BigDecimal value = reads.decimal(negative);
        reads = pairs.isEmpty() ? reads.copy() : reads;
        pairs.add(new Pair(reads.times[negative], reads.times[i], value));
        reads.set(i, reads.decimal(i).add(value).doubleValue());
        reads.set(negative, 0);
        return true;
      }
    }
    return false;
  }
}
