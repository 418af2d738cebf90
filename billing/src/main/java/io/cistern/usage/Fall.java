package io.cistern.usage;

/**
 * A fall of a register, and the search on both sides of it for the wrong reads that explain it.
 *
 * <p>In 100, 110, 920, 930, 140 the fall is from 930 to 140. It ends a spike, whose base is 110:
 * the leap from there to 920 is as large as the fall. In 100, 110, 0, 0, 140 it begins a dip, which
 * ends at 140.
 *
 * @param kept its first {@code count} are the reads believed so far; the last of them is the high
 *     one
 * @param low the read after the fall
 * @param fall its size, in litres
 */
record Fall(Dial dial, int[] kept, int count, int low, double fall) {
  static final int NONE = -1;

  /**
   * Returns the position in {@code kept} of the last read before a spike of at most so many reads,
   * or {@link #NONE}.
   */
  int spikeBase(int limit) {
    boolean leapt = false;
    boolean below = false;
    double largest = 0;
    for (int base = count - 2; base >= Math.max(0, count - 1 - limit); base--) {
      boolean leap = isLeap(kept[base], kept[base + 1]);
      leapt |= leap;
      if (dial.rise(kept[base], low) >= 0) {
        if (below ? leap && isOffset(kept[base], kept[base + 1], largest) : leapt) {
          // A 0, then a dial that counts, then another that starts low: only the 0 may be wrong.
          // After a first read of 0, one that comes days later counts as such a dial.
          boolean counted =
              dial.rise(kept[base + 1], kept[count - 1]) > 0
                  || (base == 0 && dial.isLong(kept[0], kept[1]));
          return counted && dial.liters(kept[base]) <= 0 ? NONE : base;
        }
        below = true;
      }
      largest = Math.max(largest, dial.rise(kept[base], kept[base + 1]));
    }
    return NONE;
  }

  /** Returns the first read after a dip of at most so many reads, or {@link #NONE}. */
  int dipEnd(int limit) {
    int high = kept[count - 1];
    boolean leapt = false;
    boolean above = false;
    double largest = 0;
    for (int back = low + 1; back < dial.reads.size && back - low <= limit; back++) {
      // A lone 0 just where the dial goes round needs no leap to be left behind.
      boolean blank = back == low + 1 && dial.liters(low) == 0 && dial.turns(high, back) > 0;
      boolean leap = blank || isLeap(back - 1, back) || dial.rise(back - 1, back) < -dial.reverse;
      leapt = leap || (leapt && dial.isImpossible(back - 1, back));
      double rise = dial.rise(high, back);
      if (rise >= -dial.reverse && !dial.isImpossible(high, back)) {
        boolean returned =
            above
                ? leap && isOffset(back - 1, back, largest)
                : leapt || (dial.turns(high, back) == 0 && isSteep(back));
        if (returned && (rise <= fall || dial.isOrdinary(rise, high, back))) {
          return back;
        }
        above |= !leap;
      }
      largest = Math.max(largest, dial.rise(back - 1, back));
    }
    return NONE;
  }

  /** Returns whether a step rises by as much as the fall, or faster than water can flow. */
  private boolean isLeap(int before, int after) {
    return dial.rise(before, after) >= fall - dial.reverse || dial.isImpossible(before, after);
  }

  /**
   * Returns whether a few wrong reads, each unlike the last, climbed back faster than water could.
   */
  private boolean isSteep(int back) {
    return back - low <= Track.CLEARLY && !dial.isOrdinary(fall / Track.CLEARLY, low, back);
  }

  /**
   * Returns whether a step is the other end of an offset as large as the fall. Under a small offset
   * the dial passes its old value long before it leaps back.
   *
   * @param largest the largest step between this one and the fall
   */
  private boolean isOffset(int before, int after, double largest) {
    double rise = dial.rise(before, after);
    return rise > 0
        && (rise > Track.CLEARLY * largest || !dial.isOrdinary(rise, before, after))
        && dial.isOrdinary(rise - fall, before, after);
  }
}
