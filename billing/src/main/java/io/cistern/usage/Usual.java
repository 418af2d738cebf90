package io.cistern.usage;

import io.cistern.column.Nanos;
import java.util.Arrays;
import java.util.BitSet;

/**
 * What a meter used in a day before some time: the greater of its latest month and the upper
 * quartile of its last thirteen, so that neither a holiday nor last summer misleads.
 *
 * @param litersPerDay the setting {@code usual.liters} if it has no history
 * @param lately what it used in a day of its latest month alone
 * @param known whether it has any history
 */
record Usual(double litersPerDay, double lately, boolean known) {
  private static final int MONTHS = 13;
  private static final long MONTH = Reach.MONTH.length().toNanos();

  /** Looks at the steps before one of them, without those that are left out. */
  static Usual before(int step, Steps steps, BitSet left, Rules rules) {
    double[] rates = new double[MONTHS];
    int count = 0;
    for (int end = step; end > 0 && count < MONTHS; ) {
      int start = Math.min(end - 1, steps.countBefore(steps.end(end - 1) - MONTH));
      double liters = 0;
      long covered = 0;
      for (int i = left.nextClearBit(start); i < end; ) {
        int next = left.nextSetBit(i);
        int after = next < 0 ? end : Math.min(end, next);
        liters += steps.roughSum(i, after);
        covered += steps.duration(i, after);
        i = left.nextClearBit(after);
      }
      if (covered >= (count == 0 ? Nanos.PER_DAY : MONTH / 2)) {
        rates[count++] = Math.max(0, liters) * Nanos.PER_DAY / (double) covered;
      }
      end = start;
    }
    if (count == 0) {
      int standard = rules.get(Rules.Threshold.USUAL_LITERS);
      return new Usual(standard, standard, false);
    }
    double lately = rates[0];
    Arrays.sort(rates, 0, count);
    return new Usual(Math.max(lately, rates[count * 3 / 4]), lately, true);
  }

  /** Returns the days of a time, where less than one counts as one. */
  static double days(long nanos) {
    return Math.max(1, (double) nanos / Nanos.PER_DAY);
  }

  /**
   * Returns a rate as a measure of what is believable. A house that stood empty says nothing of its
   * next tenant, and a frugal one may have guests.
   */
  static double believable(double litersPerDay, Rules rules) {
    double standard = rules.get(Rules.Threshold.USUAL_LITERS);
    return litersPerDay < standard / 10 ? standard : Math.max(litersPerDay, least(rules));
  }

  /** Returns the least daily use that a meter is measured against. */
  static double least(Rules rules) {
    return rules.get(Rules.Threshold.USUAL_LITERS) / 4.0;
  }
}
