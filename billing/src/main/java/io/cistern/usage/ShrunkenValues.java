package io.cistern.usage;

import io.cistern.column.Nanos;
import java.util.stream.IntStream;

/** Finds cubic metres in a column of litres: readings that go on at a thousandth of their size. */
final class ShrunkenValues {
  /** A day's litres below which a meter may be sending cubic metres. */
  static final double TINY = 20;

  private static final double THOUSAND = 1000;

  private ShrunkenValues() {}

  /** Holds the meter if two days in a row between two places look so. */
  static void check(
      MeterSpan source,
      IntervalSteps steps,
      Cut opening,
      Cut closing,
      Usual usual,
      Findings findings) {
    double before = usual.known() ? usual.litersPerDay() : 0;
    int since = -1;
    for (int first = opening.nextStep(), end; first < closing.step(); first = end) {
      end =
          Math.min(
              closing.step(),
              Math.max(first + 1, steps.countBefore(steps.start(first) + Nanos.PER_DAY)));
      double perDay = steps.roughSum(first, end) / Usual.days(steps.duration(first, end));
      int decimals = perDay > 0 && perDay < TINY ? decimals(steps, first, end) : 0;
      if (decimals > 0 && (!usual.known() || usual.litersPerDay() < TINY)) {
        findings.wantEarlier(Reach.YEAR);
      }
      // A dripping tap gives whole litres or tenths, so those must match the old use closely.
      double leeway = decimals > 2 ? 5 : 1.4;
      boolean shrunk =
          decimals > 0
              && perDay * THOUSAND * leeway > before
              && perDay * THOUSAND < before * leeway;
      if (shrunk && since >= 0) {
        findings.hold(hold("readings have", source.show(steps.start(since))));
        return;
      }
      since = shrunk ? first : -1;
      before = usual.known() || shrunk ? before : Math.max(before, perDay);
    }
  }

  static Hold hold(String what, String when) {
    return Hold.of(
        Hold.Code.UNIT,
        "its %s been on another scale since %s or before, as if the unit had changed. Correct them"
            + " with an annotation, or give the sensor two dated links that meet at the change, each"
            + " with its unit and multiplier",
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
