package io.cistern.usage;

import io.cistern.column.Nanos;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Finds cubic metres in a column of litres: readings that go on at a thousandth of their size. */
final class ShrunkenValues {
  private static final long BLOCK = 3 * Nanos.PER_DAY;
  private static final int LEAST_SHRINKING = 100;
  private static final int MOST_SHRINKING = 10_000;

  private ShrunkenValues() {}

  /** Returns the first step of the first few days between two places that look so. */
  static OptionalInt find(IntervalSteps steps, Cut opening, Cut closing, Usual usual) {
    double before = opening.step() > 0 ? usual.litersPerDay() : 0;
    for (int first = opening.nextStep(), end; first < closing.step(); first = end) {
      end =
          Math.min(
              closing.step(), Math.max(first + 1, steps.countBefore(steps.start(first) + BLOCK)));
      double perDay = steps.roughSum(first, end) / Usual.days(steps.duration(first, end));
      if (perDay * LEAST_SHRINKING < before
          && perDay * MOST_SHRINKING > before
          && areFine(steps, first, end)) {
        return OptionalInt.of(first);
      }
      before = Math.max(before, perDay);
    }
    return OptionalInt.empty();
  }

  static Hold hold(String when) {
    return Hold.of(
        Hold.Code.UNIT,
        "its readings have shrunk to about a thousandth by %s, as if they were now in m3. Correct"
            + " them with an annotation, or give it a new link with its new unit",
        when);
  }

  /** A dripping tap gives tenths or hundredths of a litre, not thousandths. */
  private static boolean areFine(Steps steps, int first, int end) {
    long fine =
        IntStream.range(first, end)
            .filter(i -> steps.sum(i, i + 1).stripTrailingZeros().scale() > 2)
            .count();
    return 5 * fine >= end - first;
  }
}
