package io.cistern.query;

import io.cistern.aggregate.Aggregate;
import io.cistern.aggregate.Summary;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.internal.number.Numbers;
import io.cistern.internal.query.term.Rows;
import io.cistern.internal.query.term.Term;
import io.cistern.internal.query.term.ValueOrder;
import io.cistern.segment.ColumnSummary;
import io.cistern.segment.DecimalColumn;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link Measure} within one group. */
final class Tally {
  private static final long TALLY_BYTES = 200;
  private static final long AGGREGATE_BYTES = 120;
  private static final long ENTRY_BYTES = 56;

  private final Measure measure;
  private final Term term;
  private final QueryMemory.Share held;
  private final Summary numbers;
  private final @Nullable Set<Object> seen;
  private final @Nullable Percentiles ranked;

  /** The count and the extremes of the values that {@code numbers} does not have. */
  private long others;

  private @Nullable Object least;
  private @Nullable Object greatest;
  private @Nullable Object first;
  private @Nullable Object last;
  private long firstTime;
  private long lastTime;

  Tally(Measure measure, QueryMemory.Share held) {
    held.add(TALLY_BYTES + AGGREGATE_BYTES * measure.aggregates.size());
    this.measure = measure;
    this.term = measure.term;
    this.held = held;
    numbers = new Summary(measure.aggregates);
    seen = measure.distinct ? new LinkedHashSet<>() : null;
    ranked = measure.ranks ? new Percentiles(term.isWhole(), held) : null;
  }

  /** Adds rows {@code from} up to {@code to}, by the quickest way that gives all that is wanted. */
  void add(Rows rows, int from, int to) {
    if (rows instanceof SummaryRows segment) {
      add(segment);
      return;
    }
    if (measure.ends) {
      addEnds(rows, from, to);
    }
    if (measure.aggregates.isEmpty() && ranked == null) {
      return;
    } else if (term.isConstant() && measure.onlyCounts()) {
      others += term.evaluate(rows, from) ? to - from : 0;
      return;
    } else if (term.column() >= 0 && seen == null && ranked == null && addColumn(rows, from, to)) {
      return;
    }
    for (int row = from; row < to; row++) {
      if (!term.evaluate(rows, row)) {
        continue;
      }
      if (seen != null || !term.isNumber()) {
        addValue(term.result());
      } else if (term.isWhole()) {
        addWhole(rows.time(row), term.whole());
      } else {
        addReal(rows.time(row), term.real());
      }
    }
  }

  /** Adds the tally of the same measure over other rows. */
  void merge(Tally other) {
    if (other.seen != null) {
      other.seen.forEach(this::addValue);
      return;
    }
    numbers.addAll(other.numbers);
    others += other.others;
    if (other.least != null && other.greatest != null) {
      offerExtremes(other.least, other.greatest);
    }
    if (other.first != null && other.last != null) {
      offerEnds(other.firstTime, other.first, other.lastTime, other.last);
    }
    if (ranked != null) {
      ranked.addAll(other.ranked());
    }
  }

  @Nullable Object get(Aggregate aggregate) {
    if (aggregate == Aggregate.COUNT) {
      return numbers.count() + others;
    } else if (!term.isNumber()) {
      return aggregate == Aggregate.MIN ? least : greatest;
    }
    Number result = numbers.get(aggregate).orElse(null);
    if (result == null || !term.isWhole()) {
      return result == null ? null : (Object) result.doubleValue();
    } else if (result instanceof BigDecimal sum) {
      if (sum.toBigInteger().bitLength() >= Long.SIZE) {
        throw term.place().cannot("sum these whole numbers: " + sum + " is out of range");
      }
      return sum.longValue();
    }
    return result;
  }

  @Nullable Object first() {
    return first;
  }

  @Nullable Object last() {
    return last;
  }

  Percentiles ranked() {
    return Objects.requireNonNull(ranked);
  }

  /** Returns about how many values it holds. */
  long weight() {
    return TALLY_BYTES / Long.BYTES
        + (seen == null ? 0 : 8L * seen.size())
        + (ranked == null ? 0 : ranked.size());
  }

  private void add(SummaryRows segment) {
    long start = segment.summary().firstTime();
    long end = segment.summary().lastTime();
    if (term.isConstant()) {
      if (term.evaluate(segment, 0)) {
        others += segment.summary().rows();
        offerEnds(start, term.result(), end, term.result());
      }
    } else if (segment.isTime(term.column())) {
      others += segment.summary().rows();
      offerExtremes(Nanos.toInstant(start), Nanos.toInstant(end));
      offerEnds(start, Nanos.toInstant(start), end, Nanos.toInstant(end));
    } else {
      ColumnSummary column = segment.column(term.column());
      if (column != null) {
        add(column);
      }
    }
  }

  private void add(ColumnSummary column) {
    BigDecimal longSum = column.longSum();
    if (longSum != null) {
      numbers.addTotal(column.count(), longSum);
    } else {
      numbers.addTotal(column.count(), column.sum(), Math.max(0, column.places()));
    }
    if (measure.extremes) {
      numbers.addExtremes(Numbers.widened(column.least()), Numbers.widened(column.greatest()));
    }
    if (measure.ends) {
      offerEnds(
          column.firstTime(), asTerm(column.first()), column.lastTime(), asTerm(column.last()));
    }
  }

  /** Adds a run of a numeric column without evaluating each row, if the rows have it so. */
  private boolean addColumn(Rows rows, int from, int to) {
    DecimalColumn decimals = measure.rounds ? null : rows.decimals(term.column());
    if (decimals != null) {
      numbers.addTotal(to - from, decimals.sum(from, to), decimals.places());
      if (measure.extremes) {
        double[] extremes = decimals.extremes(from, to);
        if (term.isWhole()) {
          numbers.addExtremes((long) extremes[0], (long) extremes[1]);
        } else {
          numbers.addExtremes(extremes[0], extremes[1]);
        }
      }
      return true;
    }
    Vector stored = rows.numbers(term.column());
    if (stored != null) {
      numbers.add(rows.times(), stored, from, to);
    }
    return stored != null;
  }

  /** Readings come oldest first, so the rows between the first value and the last do not matter. */
  private void addEnds(Rows rows, int from, int to) {
    int start = from;
    while (start < to && !term.evaluate(rows, start)) {
      start++;
    }
    if (start < to) {
      Object value = term.result();
      int end = to - 1;
      while (!term.evaluate(rows, end)) {
        end--;
      }
      offerEnds(rows.time(start), value, rows.time(end), term.result());
    }
  }

  private void addValue(Object given) {
    Object value = given;
    if (seen != null) {
      value = Objects.requireNonNull(ValueOrder.asKey(given));
      if (!seen.add(value)) {
        return;
      }
      held.add(ENTRY_BYTES + QueryMemory.sizeOf(value));
    }
    if (value instanceof Long whole) {
      addWhole(0, whole);
    } else if (value instanceof Double real) {
      addReal(0, real);
    } else {
      others++;
      offerExtremes(value, value);
    }
  }

  private void addWhole(long time, long value) {
    numbers.addWhole(time, value);
    if (ranked != null) {
      ranked.addWhole(value);
    }
  }

  private void addReal(long time, double value) {
    numbers.add(time, value);
    if (ranked != null) {
      ranked.add(value);
    }
  }

  private void offerExtremes(Object low, Object high) {
    if (measure.extremes && (least == null || ValueOrder.compare(low, least) < 0)) {
      least = replacing(least, low);
    }
    if (measure.extremes && (greatest == null || ValueOrder.compare(high, greatest) > 0)) {
      greatest = replacing(greatest, high);
    }
  }

  /** Of several series' values at one instant, the least is the first and the greatest the last. */
  private void offerEnds(long start, Object opening, long end, Object closing) {
    if (!measure.ends) {
      return;
    }
    if (first == null
        || start < firstTime
        || (start == firstTime && ValueOrder.compare(opening, first) < 0)) {
      firstTime = start;
      first = replacing(first, opening);
    }
    if (last == null
        || end > lastTime
        || (end == lastTime && ValueOrder.compare(closing, last) > 0)) {
      lastTime = end;
      last = replacing(last, closing);
    }
  }

  private Object replacing(@Nullable Object old, Object value) {
    if (!term.isNumber()) {
      held.add(QueryMemory.sizeOf(value) - QueryMemory.sizeOf(old));
    }
    return value;
  }

  /** A pattern's column is a DOUBLE if it is one in any series, though this one's may be whole. */
  private Object asTerm(Number stored) {
    return term.isWhole() ? stored : (Object) Numbers.widened(stored).doubleValue();
  }
}
