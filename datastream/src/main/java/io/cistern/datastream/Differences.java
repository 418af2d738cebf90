package io.cistern.datastream;

import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.formula.Formula;
import io.cistern.formula.Pipeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Pairs each point with the one before it, which may lie before the range. */
final class Differences {
  /** Turns the pairs into differences. */
  static final Pipeline.Step STEP =
      Pipeline.Step.of(
          "the difference",
          Formula.parse("v - before"),
          name -> name.equals("v") ? new Pipeline.Previous() : new Pipeline.ColumnAt(1));

  private final boolean ascending;
  private @Nullable Points last;

  private Differences(Order order) {
    this.ascending = order == Order.ASCENDING;
  }

  /** Returns rows of the value and the one before it. */
  static Cursor<FormulaInputs> of(
      BiFunction<TimeRange, Order, Cursor<Points>> input, TimeRange range, Order order) {
    Supplier<Cursor<Points>> inside = () -> input.apply(range, order);
    Supplier<Cursor<Points>> before =
        () ->
            input
                .apply(TimeRange.before(range.from()), Order.DESCENDING)
                .limit(1)
                .map(points -> points.first(1));
    return Cursor.of(order == Order.ASCENDING ? List.of(before, inside) : List.of(inside, before))
        .flatMap(Supplier::get)
        .flatMap(new Differences(order)::pair);
  }

  private Cursor<FormulaInputs> pair(Points points) {
    List<FormulaInputs> pairs = new ArrayList<>();
    if (last != null) {
      int end = last.size() - 1;
      pairs.add(
          pairs(
              new long[] {last.times()[end], points.times()[0]},
              new double[] {last.values()[end], points.values()[0]},
              1,
              ascending
                  ? last.applied().and(points.applied())
                  : points.applied().and(last.applied())));
    }
    if (points.size() > 1) {
      pairs.add(pairs(points.times(), points.values(), points.size() - 1, points.applied()));
    }
    last = points;
    return Cursor.of(pairs);
  }

  private FormulaInputs pairs(
      long[] times, double[] values, int count, AppliedAnnotations applied) {
    double[] shifted = Arrays.copyOfRange(values, 1, count + 1);
    return ascending
        ? new FormulaInputs(
            Arrays.copyOfRange(times, 1, count + 1),
            new double[][] {shifted, values},
            count,
            applied)
        : new FormulaInputs(times, new double[][] {values, shifted}, count, applied);
  }
}
