package io.cistern.analysis;

import com.google.common.collect.ImmutableList;
import io.cistern.aggregate.Aggregate;
import io.cistern.aggregate.Summary;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The pressure readings of a window, in their own unit. */
public record Pressure(double min, double max, BigDecimal sum, long count) {
  static final ImmutableList<Aggregate> AGGREGATES =
      ImmutableList.of(Aggregate.MIN, Aggregate.MAX, Aggregate.SUM);

  private static final int MEAN_SCALE = 3;

  /** Takes a summary of at least one finite value. */
  static Pressure of(Summary summary) {
    return new Pressure(
        summary.get(Aggregate.MIN).orElseThrow().doubleValue(),
        summary.get(Aggregate.MAX).orElseThrow().doubleValue(),
        (BigDecimal) summary.get(Aggregate.SUM).orElseThrow(),
        summary.count());
  }

  /** Returns the mean of the readings, to three places. */
  public double mean() {
    return sum.divide(BigDecimal.valueOf(count), MEAN_SCALE, RoundingMode.HALF_UP).doubleValue();
  }

  Pressure plus(Pressure other) {
    return new Pressure(
        Math.min(min, other.min),
        Math.max(max, other.max),
        sum.add(other.sum),
        count + other.count);
  }
}
