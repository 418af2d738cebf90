package io.cistern.usage;

import io.cistern.column.Nanos;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** The readings that a regular interval meter should have sent, and did not. */
final class Gaps {
  private static final long DAY = Duration.ofDays(1).toNanos();

  /** Missing readings, the first due at a time and the others a step apart. */
  private record Gap(long first, long count) {}

  private final List<Gap> gaps = new ArrayList<>(0);
  private final long step;
  private long count;

  private Gaps(long step) {
    this.step = step;
  }

  static Gaps none() {
    return new Gaps(1);
  }

  /**
   * Finds the gaps around and between reads, of which there must be some, all in the range.
   *
   * @param unbroken whether the reads are known to be one step apart
   */
  static Gaps of(Reads reads, long from, long to, long step, ZoneId zone, boolean unbroken) {
    Gaps found = new Gaps(step);
    long[] times = reads.times;
    long leading = found.stepsBetween(from, times[0], zone);
    found.add(times[0] - leading * step, leading);
    // Clocks drift, so a reading is missing only once the next is half a step late.
    long late = step + step / 2;
    for (int i = unbroken ? reads.size : 1; i < reads.size; i++) {
      long spacing = times[i] - times[i - 1];
      if (spacing >= late) {
        found.add(times[i - 1] + step, (spacing + step / 2) / step - 1);
      }
    }
    long last = times[reads.size - 1];
    found.add(last + step, found.stepsBetween(last, to - 1, zone));
    return found;
  }

  /**
   * Returns the spacing that most of the times from one index up to another have, if at least so
   * many have it; else 0.
   */
  static long usualSpacing(long[] times, int from, int to, int least) {
    if (to - from < 2) {
      return 0;
    }
    long usual = times[from + 1] - times[from];
    int equal = countEqual(times, from, to, usual);
    if (2 * equal < to - from) {
      // Boyer and Moore's vote leaves the majority, if there is one.
      for (int i = from + 1, lead = 0; i < to; i++) {
        usual = lead == 0 ? times[i] - times[i - 1] : usual;
        lead += times[i] - times[i - 1] == usual ? 1 : -1;
      }
      equal = countEqual(times, from, to, usual);
    }
    return 2 * equal >= to - from && equal >= least ? usual : 0;
  }

  long count() {
    return count;
  }

  long countBefore(long time) {
    long before = 0;
    for (Gap gap : gaps) {
      if (gap.first < time) {
        before += Math.min(gap.count, (time - 1 - gap.first) / step + 1);
      }
    }
    return before;
  }

  void flag(Flags flags) {
    for (Gap gap : gaps) {
      flags.add(Flag.Kind.MISSING, gap.first, gap.first + (gap.count - 1) * step, gap.count);
    }
  }

  private static int countEqual(long[] times, int from, int to, long spacing) {
    int equal = 0;
    for (int i = from + 1; i < to; i++) {
      equal += times[i] - times[i - 1] == spacing ? 1 : 0;
    }
    return equal;
  }

  private void add(long first, long missing) {
    if (missing > 0) {
      gaps.add(new Gap(first, missing));
      count += missing;
    }
  }

  /** A daily meter may follow the local clock, by which a day of 25 hours lacks no reading. */
  private long stepsBetween(long from, long to, ZoneId zone) {
    long gained = step % DAY == 0 ? offset(to, zone) - offset(from, zone) : 0;
    return (to - from + Math.min(0, gained)) / step;
  }

  private static long offset(long time, ZoneId zone) {
    return zone.getRules().getOffset(Nanos.toInstant(time)).getTotalSeconds() * Nanos.PER_SECOND;
  }
}
