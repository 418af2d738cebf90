package io.cistern.aggregate;

import com.google.common.base.Preconditions;
import io.cistern.Cursor;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.internal.number.DecimalSum;
import io.cistern.internal.number.Numbers;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates of the values added so far. A value counts as its shortest decimal, so sums are exact,
 * and neither they nor means depend on the order. Nulls are skipped. A NaN makes everything but the
 * count NaN. Not thread-safe.
 */
public final class Summary {
  private final EnumSet<Aggregate> wanted = EnumSet.of(Aggregate.COUNT);
  private final @Nullable DecimalSum sum;
  private final @Nullable Spread spread;
  private final @Nullable Trapezoids trapezoids;
  private final boolean extremes;
  private long count;
  private double notFinite;
  private double min = Double.POSITIVE_INFINITY;
  private double max = Double.NEGATIVE_INFINITY;
  private long wholeMin = Long.MAX_VALUE;
  private long wholeMax = Long.MIN_VALUE;

  /** Starts an empty summary, which does only the work that these aggregates and the count need. */
  public Summary(Collection<Aggregate> aggregates) {
    wanted.addAll(aggregates);
    extremes = wants(Aggregate.MIN, Aggregate.MAX);
    sum = wants(Aggregate.SUM, Aggregate.MEAN) ? new DecimalSum() : null;
    trapezoids = wants(Aggregate.TIME_WEIGHTED_MEAN) ? new Trapezoids() : null;
    boolean spreads =
        wants(Aggregate.VARIANCE_SAMPLE, Aggregate.VARIANCE_POPULATION)
            || wants(Aggregate.STDDEV_SAMPLE, Aggregate.STDDEV_POPULATION);
    spread = spreads ? new Spread() : null;
  }

  /** Sums up the first column of the batches, and closes them. */
  public static Summary of(Cursor<Batch> batches, Collection<Aggregate> aggregates) {
    Summary summary = new Summary(aggregates);
    batches.forEach(batch -> summary.add(batch.times(), batch.column(0), 0, batch.size()));
    return summary;
  }

  /**
   * Adds a value. Its time, in {@link Nanos}, matters only to the time-weighted mean, for which
   * times must all rise or all fall.
   */
  public void add(long time, double value) {
    count++;
    if (sum != null) {
      if (Double.isFinite(value)) {
        sum.add(value);
      } else {
        notFinite += value;
      }
    }
    if (extremes) {
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    addShape(time, value);
  }

  /** Adds a whole number, which may have more digits than a double holds. */
  public void addWhole(long time, long value) {
    count++;
    wholeMin = Math.min(wholeMin, value);
    wholeMax = Math.max(wholeMax, value);
    if (sum != null) {
      if (value == (int) value) {
        sum.add((double) value);
      } else {
        sum.add(BigDecimal.valueOf(value));
      }
    }
    addShape(time, (double) value);
  }

  /** Adds rows {@code from} up to {@code to} of a column: numeric, unless it is only counted. */
  public void add(long[] times, Vector values, int from, int to) {
    boolean nulls = values.hasNulls();
    if (wanted.size() == 1) {
      count += to - from;
      for (int row = from; nulls && row < to; row++) {
        count -= values.isNull(row) ? 1 : 0;
      }
      return;
    }
    Numbers.checkNumeric(values);
    boolean whole = Numbers.isWhole(values.type());
    for (int row = from; row < to; row++) {
      if (nulls && values.isNull(row)) {
        continue;
      }
      if (whole) {
        addWhole(times[row], values.words()[row]);
      } else {
        add(times[row], Numbers.get(values, row));
      }
    }
  }

  /**
   * Adds values of which the count and the sum are known: 125 units at two places, of up to 18, is
   * 1.25. Their extremes, if wanted, go to {@link #addExtremes}. Neither a spread nor a mean by
   * time can be had so.
   */
  public void addTotal(long values, long units, int places) {
    Preconditions.checkState(spread == null && trapezoids == null, "each value is needed");
    count += values;
    if (sum != null) {
      sum.add(units, places);
    }
  }

  /** Does the same for a sum with any number of digits. */
  public void addTotal(long values, BigDecimal total) {
    addTotal(values, 0, 0);
    if (sum != null) {
      sum.add(total);
    }
  }

  /** Takes the least and greatest of the values that {@link #addTotal} added: Longs or Doubles. */
  public void addExtremes(Number least, Number greatest) {
    if (least instanceof Long) {
      wholeMin = Math.min(wholeMin, least.longValue());
      wholeMax = Math.max(wholeMax, greatest.longValue());
    } else {
      min = Math.min(min, least.doubleValue());
      max = Math.max(max, greatest.doubleValue());
    }
  }

  /**
   * Adds the values of a summary with the same aggregates, within the limits of {@link #addTotal}.
   */
  public void addAll(Summary other) {
    Preconditions.checkArgument(wanted.equals(other.wanted), "the aggregates differ");
    addTotal(other.count, 0, 0);
    addExtremes(other.wholeMin, other.wholeMax);
    addExtremes(other.min, other.max);
    notFinite += other.notFinite;
    if (sum != null) {
      sum.addAll(Objects.requireNonNull(other.sum));
    }
  }

  public long count() {
    return count;
  }

  /**
   * Returns an aggregate that was asked for. The count is a Long; a finite sum a BigDecimal; the
   * least and greatest of whole numbers Longs; and the rest Doubles. With no values only the count
   * is present, and the spread of a sample needs two.
   */
  public Optional<Number> get(Aggregate aggregate) {
    Preconditions.checkArgument(wanted.contains(aggregate), "%s was not asked for", aggregate);
    boolean ofSample =
        aggregate == Aggregate.VARIANCE_SAMPLE || aggregate == Aggregate.STDDEV_SAMPLE;
    if (aggregate != Aggregate.COUNT && count < (ofSample ? 2 : 1)) {
      return Optional.empty();
    }
    return Optional.of(
        switch (aggregate) {
          case COUNT -> count;
          case MIN -> extreme(wholeMin, min, Math::min);
          case MAX -> extreme(wholeMax, max, Math::max);
          case SUM -> notFinite == 0 ? total() : Double.valueOf(notFinite);
          case MEAN -> notFinite == 0 ? mean() : notFinite;
          case VARIANCE_SAMPLE, VARIANCE_POPULATION -> variance(ofSample);
          case STDDEV_SAMPLE, STDDEV_POPULATION -> Math.sqrt(variance(ofSample));
          case TIME_WEIGHTED_MEAN -> Objects.requireNonNull(trapezoids).mean();
        });
  }

  private boolean wants(Aggregate... any) {
    for (Aggregate aggregate : any) {
      if (wanted.contains(aggregate)) {
        return true;
      }
    }
    return false;
  }

  private void addShape(long time, double value) {
    if (spread != null) {
      spread.add(value);
    }
    if (trapezoids != null) {
      trapezoids.add(time, value);
    }
  }

  /** Of a kind of number that never came, the least is still above the greatest. */
  private Number extreme(long whole, double real, DoubleBinaryOperator pick) {
    if (min > max) {
      return whole;
    }
    return wholeMin > wholeMax ? real : pick.applyAsDouble((double) whole, real);
  }

  private BigDecimal total() {
    BigDecimal total = Objects.requireNonNull(sum).total().stripTrailingZeros();
    return total.scale() < 0 ? total.setScale(0) : total;
  }

  private double mean() {
    return Objects.requireNonNull(sum).mean(count);
  }

  private double variance(boolean ofSample) {
    return Objects.requireNonNull(spread).variance(ofSample);
  }
}
