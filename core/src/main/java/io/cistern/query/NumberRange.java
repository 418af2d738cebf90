package io.cistern.query;

import com.google.common.collect.BoundType;
import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import io.cistern.internal.number.Numbers;
import io.cistern.internal.query.term.Rows;
import io.cistern.internal.query.term.Term;
import io.cistern.segment.DecimalColumn;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Conditions that a numeric column lies between two constants, tested on a whole column at once.
 * Both bounds are included, and an absent one is infinite.
 */
record NumberRange(int column, double low, double high) {
  private static final Set<String> OPERATORS = Set.of("=", "<", "<=", ">", ">=", "BETWEEN");

  /** Below this, whole numbers compare as their doubles do. */
  private static final double EXACT_LIMIT = 0x1p53;

  /** Returns the range in which a condition is true, if it is such a one. */
  static Optional<NumberRange> of(Term condition) {
    List<Term> varying =
        condition.operands().stream().filter(term -> !isPlainNumber(term)).toList();
    if (!OPERATORS.contains(condition.operator()) || varying.size() != 1) {
      return Optional.empty();
    }
    Term value = varying.get(0);
    Allowed allowed = new Allowed(value.column(), ColumnType.DOUBLE);
    if (value.column() < 0 || !value.isNumber() || !allowed.isExact(condition)) {
      return Optional.empty();
    }
    Range<Allowed.Scalar> range =
        Iterables.getFirst(allowed.byAll(List.of(condition)).asRanges(), null);
    if (range == null) {
      return Optional.empty();
    }
    double low = Double.NEGATIVE_INFINITY;
    double high = Double.POSITIVE_INFINITY;
    if (range.hasLowerBound()) {
      low = (Double) range.lowerEndpoint().value();
      low = range.lowerBoundType() == BoundType.OPEN ? Math.nextUp(low) : low;
    }
    if (range.hasUpperBound()) {
      high = (Double) range.upperEndpoint().value();
      high = range.upperBoundType() == BoundType.OPEN ? Math.nextDown(high) : high;
    }
    return Optional.of(new NumberRange(value.column(), low, high));
  }

  private static boolean isPlainNumber(Term term) {
    return term.isConstant()
        && term.constantValue() instanceof Number number
        && Math.abs(number.doubleValue()) < EXACT_LIMIT;
  }

  /** Returns where this and another range of the same column both hold. */
  NumberRange and(NumberRange other) {
    return new NumberRange(column, Math.max(low, other.low), Math.min(high, other.high));
  }

  /** NaN is greater than any number. */
  boolean holds(double value) {
    return Double.isNaN(value) ? high == Double.POSITIVE_INFINITY : value >= low && value <= high;
  }

  /** Returns the positions of the readings that are in the range. */
  int[] matching(Rows rows) {
    DecimalColumn decimals = rows.decimals(column);
    if (decimals != null) {
      return decimals.rowsWithin(low, high);
    }
    return rows.sketch(column)
        .flatMap(sketch -> sketch.rowsWithin(low, high))
        .orElseGet(() -> matchingValues(rows));
  }

  private int[] matchingValues(Rows rows) {
    Vector values = rows.numbers(column);
    int[] kept = new int[rows.size()];
    int count = 0;
    for (int row = 0; values != null && row < kept.length; row++) {
      if (holds(Numbers.get(values, row)) && !values.isNull(row)) {
        kept[count++] = row;
      }
    }
    return Arrays.copyOf(kept, count);
  }
}
