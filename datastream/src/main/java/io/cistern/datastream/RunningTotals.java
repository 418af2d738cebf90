package io.cistern.datastream;

import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.internal.number.DecimalSum;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;

/** Exact running totals. They count from a fixed start, so the range of a read changes none. */
final class RunningTotals {
  private final DecimalSum sum = new DecimalSum();

  private RunningTotals() {}

  static Cursor<FormulaInputs> of(
      BiFunction<TimeRange, Order, Cursor<Points>> input,
      Instant since,
      TimeRange asked,
      Order order) {
    TimeRange range = asked.intersect(TimeRange.since(since));
    if (range.isEmpty()) {
      return Cursor.of(List.of());
    }
    boolean ascending = order == Order.ASCENDING;
    RunningTotals totals = new RunningTotals();
    input
        .apply(new TimeRange(since, ascending ? range.from() : range.to()), Order.ASCENDING)
        .forEach(totals::skip);
    return input.apply(range, order).map(points -> totals.run(points, ascending));
  }

  private void skip(Points points) {
    for (int i = 0; i < points.size(); i++) {
      sum.add(value(points, i));
    }
  }

  /** Going back in time, each point is taken off again once its total is known. */
  private FormulaInputs run(Points points, boolean ascending) {
    double[] totals = new double[points.size()];
    for (int i = 0; i < totals.length; i++) {
      double value = value(points, i);
      sum.add(ascending ? value : 0);
      totals[i] = sum.total().doubleValue();
      sum.add(ascending ? 0 : -value);
    }
    return new FormulaInputs(
        points.times(), new double[][] {totals}, totals.length, points.applied());
  }

  private static double value(Points points, int index) {
    double value = points.values()[index];
    if (!Double.isFinite(value)) {
      throw new CisternException(
          "Cannot add " + value + " at " + points.time(index) + " to a total: exclude that point");
    }
    return value;
  }
}
