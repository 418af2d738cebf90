package io.cistern.usage;

import io.cistern.column.Nanos;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Finds cubic metres in a column of litres: readings that go on at a thousandth of their size. */
final class ShrunkenValues {
  /** A day's litres below which a meter may be sending cubic metres. */
  static final double TINY = 20;

  private static final double THOUSAND = 1000;

  private static final int FEWEST_COMPARED = 8;
  private static final int MOST_COMPARED = 100;

  private ShrunkenValues() {}

  /** Holds the meter if two days in a row between two places look so, or one with finer digits. */
  static void check(
      MeterSpan source,
      IntervalSteps steps,
      Cut opening,
      Cut closing,
      Usual usual,
      Rules rules,
      Findings findings) {
    if (!hasTinyDay(steps, opening, closing)) {
      return;
    }
    // A meter that replaced another has no history, but its house had some use.
    boolean replaces = source.start().exchange() != MeterSpan.Exchange.NONE;
    double before = usual.known() || replaces ? usual.litersPerDay() : 0;
    int since = -1;
    for (int first = opening.nextStep(), end; first < closing.step(); first = end) {
      end = endOfDay(steps, first, closing);
      double perDay = steps.roughSum(first, end) / Usual.days(steps.duration(first, end));
      int decimals = perDay > 0 && perDay < TINY ? decimals(steps, first, end) : 0;
      // The change may lie in the month before, whose use is then no measure.
      if ((decimals > 0 && (!usual.known() || usual.litersPerDay() < TINY))
          || (decimals > 2 && first == opening.nextStep())) {
        findings.wantEarlier(Reach.YEAR);
      }
      if (decimals > 2 && usesBefore(steps, first).length < FEWEST_COMPARED) {
        findings.wantEarlier(Reach.YEAR);
      } else if (isFinerThanBefore(steps, first, decimals)) {
        findings.hold(hold("readings have", source.show(steps.start(first))));
        return;
      }
      // A dripping tap gives whole litres or tenths, so those must match the old use closely.
      double leeway = decimals > 2 ? 5 : 1.4;
      if (decimals > 2 && usual.known() && before == 0) {
        // A house that has only stood empty is taken to be an ordinary one.
        before = Usual.believable(before, rules);
      }
      boolean shrunk =
          decimals > 0
              && perDay * THOUSAND * leeway > before
              && perDay * THOUSAND < before * leeway;
      if (shrunk
          && since >= 0
          && (decimals > 2
              || end - since > 2
              || endsAtUsualSize(steps, opening, since, end, closing))) {
        findings.hold(hold("readings have", source.show(steps.start(since))));
        return;
      }
      since = !shrunk ? -1 : since < 0 ? first : since;
      before = usual.known() || shrunk ? before : Math.max(before, perDay);
    }
  }

  /** Returns whether one reading has three more decimals than those before it. */
  static boolean isFinerThanBefore(IntervalSteps steps, int step) {
    return steps.liters(step) > 0
        && isFinerThanBefore(steps, step, decimals(steps, step, step + 1));
  }

  /**
   * However little a house uses, its meter's digits stay the same: 412 and 96 are not followed by
   * 0.387.
   */
  private static boolean isFinerThanBefore(IntervalSteps steps, int step, int decimals) {
    if (decimals <= 2) {
      return false;
    }
    int[] earlier = usesBefore(steps, step);
    return earlier.length >= FEWEST_COMPARED
        && Arrays.stream(earlier)
            .allMatch(i -> Math.max(0, decimals(steps, i, i + 1)) <= decimals - 3);
  }

  /** Returns the last readings with use before a step. */
  private static int[] usesBefore(IntervalSteps steps, int step) {
    return IntStream.iterate(step - 1, i -> i >= 0, i -> i - 1)
        .filter(i -> steps.liters(i) > 0)
        .limit(MOST_COMPARED)
        .toArray();
  }

  /** Most meters have none, which the first few readings of each day show. */
  private static boolean hasTinyDay(IntervalSteps steps, Cut opening, Cut closing) {
    for (int first = opening.nextStep(), end; first < closing.step(); first = end) {
      end = endOfDay(steps, first, closing);
      double tiny = TINY * Usual.days(steps.duration(first, end)) / steps.scale().factor();
      if (!steps.reads().reach(first, end, 2 * tiny)) {
        return true;
      }
    }
    return false;
  }

  private static int endOfDay(IntervalSteps steps, int first, Cut closing) {
    return Math.min(
        closing.step(), Math.max(first + 1, steps.countBefore(steps.start(first) + Nanos.PER_DAY)));
  }

  /**
   * Two coarse readings of that size also come by chance, to some in 100,000 meters that are read
   * daily. They count only if they are the last, and stand for about the mean of the days before.
   */
  private static boolean endsAtUsualSize(
      IntervalSteps steps, Cut opening, int since, int end, Cut closing) {
    int first = opening.nextStep();
    if (end < closing.step() || since == first) {
      return end >= closing.step();
    }
    double mean = steps.roughSum(first, since) / Usual.days(steps.duration(first, since));
    double scaled = THOUSAND * steps.roughSum(since, end) / Usual.days(steps.duration(since, end));
    return scaled < 2 * mean && mean < 2 * scaled;
  }

  static Hold hold(String what, String when) {
    return Hold.of(
        Hold.Code.UNIT,
        "its %s been on another scale since %s or before, as if the unit had changed. Correct them"
            + " with an annotation, or give the sensor two dated links that meet at the change,"
            + " each with its unit and multiplier",
        what,
        when);
  }

  private static int decimals(Steps steps, int first, int end) {
    return IntStream.range(first, end)
        .map(i -> steps.sum(i, i + 1).stripTrailingZeros().scale())
        .max()
        .orElse(0);
  }
}
