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

  /**
   * Past this many falls that stay, a register is hopeless, and more searches would be quadratic.
   */
  private static final int MAX_UNEXPLAINED = 32;

  /** One read is clearly the wrong one if it is this many times further from the line. */
  static final int CLEARLY = 3;

  private final Dial dial;
  private final long[] times;
  private final int size;

  /** The reads that are believed so far, oldest first. */
  private final int[] kept;

  private int count;
  private int unexplained;

  /**
   * What to believe around a fall.
   *
   * @param keep how many of the reads kept so far stay
   * @param next the next read to believe; those from the low one up to it are given up
   */
  private record Verdict(int keep, int next) {}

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
      if (fall > Rules.SLACK_LITERS) {
        Verdict verdict = fall > dial.reverse ? ofFall(read, fall) : ofSmallFall(read, fall);
        count = verdict.keep;
        read = verdict.next;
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
  private Verdict ofSmallFall(int low, double fall) {
    int high = kept[count - 1];
    double into = count > 1 ? dial.rise(kept[count - 2], high) : 0;
    double out = low + 1 < size ? dial.rise(low, low + 1) : -1;
    if (out >= 0 && into >= fall && into <= 2 * fall && into > out) {
      return new Verdict(count - 1, low);
    }
    return new Verdict(count, out >= fall && out <= 2 * fall ? low + 1 : low);
  }

  /** Gives up the fewest reads that explain a fall. */
  private Verdict ofFall(int low, double liters) {
    Fall fall = new Fall(dial, kept, count, low, liters);
    // Searching both ways to a limit that doubles costs no more than the shorter explanation.
    for (int limit = 1; unexplained < MAX_UNEXPLAINED && limit < 2 * size; limit *= 2) {
      int base = fall.spikeBase(limit);
      int back = fall.dipEnd(limit);
      if (base != Fall.NONE) {
        return back == Fall.NONE ? ofSpike(base, low) : ofSpikeOrDip(base, low, back);
      } else if (back != Fall.NONE) {
        return new Verdict(count, back);
      }
    }
    return fallStays(low);
  }

  private Verdict fallStays(int low) {
    unexplained++;
    return new Verdict(count, low);
  }

  /** The reads after a fall may be too few to show that they are not the wrong ones. */
  private Verdict ofSpike(int base, int low) {
    int spiked = count - 1 - base;
    if (spiked >= size - low) {
      int before = kept[base];
      int high = kept[count - 1];
      double offHigh = Math.abs(dial.rise(before, high) - dial.expected(before, high));
      double offLow = Math.abs(dial.rise(before, low) - dial.expected(before, low));
      if (offHigh <= offLow || dial.liters(before) <= 0) {
        return fallStays(low);
      }
      if (offHigh <= CLEARLY * offLow) {
        // Either side may be the wrong one, so neither is believed.
        return new Verdict(base + 1, size);
      }
    }
    return new Verdict(base + 1, low);
  }

  /** Of as many reads on each side, gives up those further from the line; in doubt, both. */
  private Verdict ofSpikeOrDip(int base, int low, int back) {
    int spiked = count - 1 - base;
    int dipped = back - low;
    double offHigh = offLine(kept[count - 1], kept[base], back);
    double offLow = offLine(low, kept[base], back);
    if (dipped < spiked || (dipped == spiked && offLow > CLEARLY * offHigh)) {
      return new Verdict(count, back);
    }
    return new Verdict(base + 1, spiked < dipped || offHigh > CLEARLY * offLow ? low : back);
  }

  /** Returns how far a read lies from the straight line between two others. */
  private double offLine(int read, int first, int last) {
    double share = (double) (times[read] - times[first]) / (double) (times[last] - times[first]);
    return Math.abs(dial.rise(first, read) - share * dial.rise(first, last));
  }
}
