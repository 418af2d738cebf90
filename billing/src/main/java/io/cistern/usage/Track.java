package io.cistern.usage;

import java.util.BitSet;

/**
 * Finds the reads of a register that others contradict.
 *
 * <p>A register cannot fall, so at each fall either the reads before it were too high (a spike) or
 * those after it are too low (a dip). A spike began with a leap at least as large as the fall, and
 * a dip ends with one: 48210, 0, 48214 is a dip, but a new meter that climbs to the old value is
 * not. If both fit, the one with fewer reads is given up. If neither does, the fall stays.
 */
final class Track {
  private static final int NONE = -1;

  /**
   * Past this many falls that stay, a register is hopeless, and more searches would be quadratic.
   */
  private static final int MAX_UNEXPLAINED = 32;

  /** One read is clearly the wrong one if it is this many times further from the line. */
  private static final int CLEARLY = 3;

  private final Dial dial;
  private final long[] times;
  private final int size;

  /** The reads that are believed so far, oldest first. */
  private final int[] kept;

  private int count;
  private int unexplained;

  private Track(Dial dial) {
    this.dial = dial;
    this.times = dial.reads.times;
    this.size = dial.reads.size;
    this.kept = new int[size];
  }

  /** Returns the reads to ignore. All must be finite. */
  static BitSet contradicted(Dial dial) {
    return new Track(dial).follow();
  }

  private BitSet follow() {
    for (int read = 0; read < size; read++) {
      double fall = count == 0 ? 0 : -dial.rise(kept[count - 1], read);
      if (fall > dial.reverse) {
        read = afterFall(read, fall);
      } else if (fall > Rules.SLACK_LITERS) {
        read = afterSmallFall(read, fall);
      }
      if (read < size) {
        kept[count++] = read;
      }
    }
    BitSet ignored = new BitSet(size);
    ignored.set(0, size);
    for (int i = 0; i < count; i++) {
      ignored.clear(kept[i]);
    }
    return ignored;
  }

  /** A small fall is reverse flow, unless one read alone stands out by about that much. */
  private int afterSmallFall(int low, double fall) {
    int high = kept[count - 1];
    double into = count > 1 ? dial.rise(kept[count - 2], high) : 0;
    double out = low + 1 < size ? dial.rise(low, low + 1) : -1;
    if (out >= 0 && into >= fall && into <= 2 * fall && into > out) {
      count--;
      return low;
    }
    return out >= fall && out <= 2 * fall ? low + 1 : low;
  }

  /** Gives up the reads that explain a fall, and returns the next one to believe. */
  private int afterFall(int low, double fall) {
    // Searching both ways to a limit that doubles costs no more than the shorter explanation.
    for (int limit = 1; unexplained < MAX_UNEXPLAINED && limit < 2 * size; limit *= 2) {
      int base = spikeBase(low, fall, limit);
      int back = dipEnd(low, fall, limit);
      if (base != NONE) {
        return back == NONE ? afterSpike(base, low) : choose(base, low, back);
      }
      if (back != NONE) {
        return back;
      }
    }
    unexplained++;
    return low;
  }

  /** Returns the position in {@link #kept} of the last read before a spike of at most so many. */
  private int spikeBase(int low, double fall, int limit) {
    boolean leapt = false;
    boolean below = false;
    double largest = 0;
    for (int base = count - 2; base >= Math.max(0, count - 1 - limit); base--) {
      boolean leap = isLeap(kept[base], kept[base + 1], fall);
      leapt |= leap;
      if (dial.rise(kept[base], low) >= 0) {
        if (below ? leap && isOffset(kept[base], kept[base + 1], fall, largest) : leapt) {
          // A 0, then a dial that counts, then another that starts low: only the 0 may be wrong.
          boolean counted = dial.rise(kept[base + 1], kept[count - 1]) > 0;
          return counted && dial.liters(kept[base]) <= 0 ? NONE : base;
        }
        below = true;
      }
      largest = Math.max(largest, dial.rise(kept[base], kept[base + 1]));
    }
    return NONE;
  }

  /** Returns the first read after a dip of at most so many. */
  private int dipEnd(int low, double fall, int limit) {
    int high = kept[count - 1];
    boolean leapt = false;
    boolean above = false;
    double largest = 0;
    for (int back = low + 1; back < size && back - low <= limit; back++) {
      // A lone 0 just where the dial goes round needs no leap to be left behind.
      boolean blank = back == low + 1 && dial.liters(low) == 0 && dial.turns(high, back) > 0;
      boolean leap =
          blank || isLeap(back - 1, back, fall) || dial.rise(back - 1, back) < -dial.reverse;
      leapt = leap || (leapt && dial.isImpossible(back - 1, back));
      double rise = dial.rise(high, back);
      if (rise >= -dial.reverse && !dial.isImpossible(high, back)) {
        boolean returned =
            above
                ? leap && isOffset(back - 1, back, fall, largest)
                : leapt || (dial.turns(high, back) == 0 && isSteep(low, back, fall));
        if (returned && (rise <= fall || dial.isOrdinary(rise, high, back))) {
          return back;
        }
        above |= !leap;
      }
      largest = Math.max(largest, dial.rise(back - 1, back));
    }
    return NONE;
  }

  private boolean isLeap(int before, int after, double fall) {
    return dial.rise(before, after) >= fall - dial.reverse || dial.isImpossible(before, after);
  }

  /**
   * Returns whether a few wrong reads, each unlike the last, climbed back faster than water could.
   */
  private boolean isSteep(int low, int back, double fall) {
    return back - low <= CLEARLY && !dial.isOrdinary(fall / CLEARLY, low, back);
  }

  /**
   * Returns whether a step is the other end of an offset as large as the fall. Under a small offset
   * the dial passes its old value long before it leaps back.
   *
   * @param largest the largest step between this one and the fall
   */
  private boolean isOffset(int before, int after, double fall, double largest) {
    double rise = dial.rise(before, after);
    return rise > 0
        && (rise > CLEARLY * largest || !dial.isOrdinary(rise, before, after))
        && dial.isOrdinary(rise - fall, before, after);
  }

  /** The reads after a fall may be too few to show that they are not the wrong ones. */
  private int afterSpike(int base, int low) {
    int spiked = count - 1 - base;
    if (spiked >= size - low) {
      int before = kept[base];
      int high = kept[count - 1];
      double offHigh = Math.abs(dial.rise(before, high) - dial.expected(before, high));
      double offLow = Math.abs(dial.rise(before, low) - dial.expected(before, low));
      if (offHigh <= offLow || dial.liters(before) <= 0) {
        unexplained++;
        return low;
      }
      if (offHigh <= CLEARLY * offLow) {
        count = base + 1;
        return size;
      }
    }
    count = base + 1;
    return low;
  }

  /** Of as many reads on each side, gives up those further from the line; in doubt, both. */
  private int choose(int base, int low, int back) {
    int spiked = count - 1 - base;
    int dipped = back - low;
    double offHigh = offLine(kept[count - 1], kept[base], back);
    double offLow = offLine(low, kept[base], back);
    if (dipped < spiked || (dipped == spiked && offLow > CLEARLY * offHigh)) {
      return back;
    }
    count = base + 1;
    return spiked < dipped || offHigh > CLEARLY * offLow ? low : back;
  }

  /** Returns how far a read lies from the straight line between two others. */
  private double offLine(int read, int first, int last) {
    double share = (double) (times[read] - times[first]) / (double) (times[last] - times[first]);
    return Math.abs(dial.rise(first, read) - share * dial.rise(first, last));
  }
}
