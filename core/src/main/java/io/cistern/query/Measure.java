package io.cistern.query;

import com.google.common.collect.ImmutableMap;
import io.cistern.aggregate.Aggregate;
import io.cistern.aggregate.Summary;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import io.cistern.internal.query.term.Rows;
import io.cistern.internal.query.term.Term;
import io.cistern.internal.query.term.ValueOrder;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An expression that is aggregated. Several aggregates of it share one pass. */
final class Measure {
  static final ImmutableMap<String, Aggregate> FUNCTIONS =
      ImmutableMap.<String, Aggregate>builder()
          .put("COUNT", Aggregate.COUNT)
          .put("SUM", Aggregate.SUM)
          .put("AVG", Aggregate.MEAN)
          .put("MIN", Aggregate.MIN)
          .put("MAX", Aggregate.MAX)
          .put("VARIANCE", Aggregate.VARIANCE_SAMPLE)
          .put("VAR_SAMP", Aggregate.VARIANCE_SAMPLE)
          .put("VAR_POP", Aggregate.VARIANCE_POPULATION)
          .put("STDDEV", Aggregate.STDDEV_SAMPLE)
          .put("STDDEV_SAMP", Aggregate.STDDEV_SAMPLE)
          .put("STDDEV_POP", Aggregate.STDDEV_POPULATION)
          .put("TIME_AVG", Aggregate.TIME_WEIGHTED_MEAN)
          .buildOrThrow();

  private static final long TALLY_BYTES = 160;
  private static final long AGGREGATE_BYTES = 120;

  private final Term term;
  private final Set<Aggregate> aggregates = EnumSet.noneOf(Aggregate.class);
  private boolean extremes;

  Measure(Term term) {
    this.term = term;
  }

  /** Asks for an aggregate, and returns its type. */
  ColumnType want(Aggregate aggregate) {
    aggregates.add(aggregate);
    ColumnType number = term.isWhole() ? ColumnType.LONG : ColumnType.DOUBLE;
    if (aggregate == Aggregate.MIN || aggregate == Aggregate.MAX) {
      extremes = true;
      return ValueOrder.check(term).isNumber() ? number : term.type();
    } else if (aggregate == Aggregate.COUNT) {
      return ColumnType.LONG;
    } else if (!term.isNumber() && !term.isUntyped()) {
      throw term.place().cannot("use a value of type " + term.type() + " here: it needs a number");
    }
    return aggregate == Aggregate.SUM ? number : ColumnType.DOUBLE;
  }

  Tally newTally(QueryMemory.Share held) {
    held.add(TALLY_BYTES + AGGREGATE_BYTES * aggregates.size());
    return new Tally(held);
  }

  /** The measure within one group. */
  final class Tally {
    private final Summary numbers = new Summary(aggregates);
    private final QueryMemory.Share held;
    private long others;
    private @Nullable Object least;
    private @Nullable Object greatest;

    private Tally(QueryMemory.Share held) {
      this.held = held;
    }

    void add(Rows rows, int from, int to) {
      Vector stored = term.column() < 0 ? null : rows.numbers(term.column());
      long[] times = rows.times();
      if (stored != null) {
        numbers.add(times, stored, from, to);
        return;
      } else if (term.isConstant() && !term.isNumber() && !extremes) {
        others += term.evaluate(rows, from) ? to - from : 0;
        return;
      }
      for (int row = from; row < to; row++) {
        if (!term.evaluate(rows, row)) {
          continue;
        }
        if (term.isWhole()) {
          numbers.addWhole(times[row], term.whole());
        } else if (term.isNumber()) {
          numbers.add(times[row], term.real());
        } else {
          addOther(term.result());
        }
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

    private void addOther(Object value) {
      others++;
      if (extremes && (least == null || ValueOrder.compare(value, least) < 0)) {
        held.add(QueryMemory.sizeOf(value) - QueryMemory.sizeOf(least));
        least = value;
      }
      if (extremes && (greatest == null || ValueOrder.compare(value, greatest) > 0)) {
        held.add(QueryMemory.sizeOf(value) - QueryMemory.sizeOf(greatest));
        greatest = value;
      }
    }
  }
}
