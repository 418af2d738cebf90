package io.cistern.query;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Shorts;
import com.google.common.primitives.SignedBytes;
import io.cistern.column.ColumnType;
import io.cistern.internal.query.term.LikePattern;
import io.cistern.internal.query.term.Term;
import io.cistern.internal.query.term.ValueOrder;
import java.util.List;

/** Finds the values of one column for which conditions can be true, so a scan can skip the rest. */
final class Allowed {
  /** A value of the column's own type, ordered as keys are. */
  @SuppressWarnings("Immutable") // only scalars are held
  record Scalar(Object value) implements Comparable<Scalar> {
    @Override
    public int compareTo(Scalar other) {
      return ValueOrder.compare(value, other.value);
    }
  }

  private static final ImmutableMap<String, String> MIRRORED =
      ImmutableMap.of("=", "=", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

  private final int column;
  private final ColumnType type;

  Allowed(int column, ColumnType type) {
    this.column = column;
    this.type = type;
  }

  /** Returns a set with at least every value for which all the conditions can be true. */
  RangeSet<Scalar> byAll(List<Term> conditions) {
    RangeSet<Scalar> values = setOf(Range.all());
    for (Term condition : conditions) {
      values.removeAll(by(condition).complement());
    }
    return values;
  }

  /** Returns whether a condition on a time is true of every value that it allows. */
  boolean isExact(Term condition) {
    List<Term> operands = condition.operands();
    return switch (condition.operator()) {
      case "AND", "OR" -> operands.stream().allMatch(this::isExact);
      case "IN", "BETWEEN" -> testsColumn(operands);
      case "=", "<", "<=", ">", ">=" ->
          testsColumn(operands) || testsColumn(Lists.reverse(operands));
      default -> condition.isConstant();
    };
  }

  private RangeSet<Scalar> by(Term condition) {
    String operator = condition.operator();
    List<Term> operands = condition.operands();
    if (condition.isConstant() && !Boolean.TRUE.equals(condition.constantValue())) {
      return TreeRangeSet.create();
    } else if (condition.column() == column) {
      return setOf(Range.singleton(new Scalar(true)));
    } else if (operator.equals("AND")) {
      return byAll(operands);
    } else if (operator.equals("OR")) {
      RangeSet<Scalar> values = TreeRangeSet.create();
      operands.forEach(operand -> values.addAll(by(operand)));
      return values;
    } else if (testsColumn(operands)) {
      return byTest(operator, operands);
    } else if (MIRRORED.containsKey(operator) && testsColumn(Lists.reverse(operands))) {
      return byTest(MIRRORED.getOrDefault(operator, operator), Lists.reverse(operands));
    }
    return setOf(Range.all());
  }

  private boolean testsColumn(List<Term> operands) {
    return !operands.isEmpty()
        && operands.get(0).column() == column
        && operands.stream().skip(1).allMatch(Term::isConstant);
  }

  private RangeSet<Scalar> byTest(String operator, List<Term> operands) {
    return switch (operator) {
      case "=", "IN" -> {
        RangeSet<Scalar> values = TreeRangeSet.create();
        operands.stream().skip(1).forEach(choice -> values.addAll(between(choice, choice)));
        yield values;
      }
      case "BETWEEN" -> between(operands.get(1), operands.get(2));
      case ">", ">=" -> beyond(operands.get(1), true, operator.equals(">="));
      case "<", "<=" -> beyond(operands.get(1), false, operator.equals("<="));
      case "LIKE" -> like(operands);
      default -> setOf(Range.all());
    };
  }

  private RangeSet<Scalar> between(Term low, Term high) {
    RangeSet<Scalar> values = beyond(low, true, true);
    values.removeAll(beyond(high, false, true).complement());
    return values;
  }

  /** A bound that the column's type cannot hold moves to the nearest value, which is let in. */
  private RangeSet<Scalar> beyond(Term bound, boolean above, boolean included) {
    Object value = bound.constantValue();
    if (value == null) {
      return TreeRangeSet.create();
    } else if (bound.isNumber() && Double.isNaN(bound.real())) {
      return setOf(Range.all());
    }
    Object nearest = bound.isNumber() ? nearest((Number) value) : value;
    boolean closed = included || ValueOrder.compare(nearest, value) != 0;
    BoundType end = closed ? BoundType.CLOSED : BoundType.OPEN;
    Scalar scalar = new Scalar(nearest);
    return setOf(above ? Range.downTo(scalar, end) : Range.upTo(scalar, end));
  }

  private Object nearest(Number number) {
    long whole = number.longValue();

    return switch (type) {
      case BYTE -> Byte.valueOf(SignedBytes.saturatedCast(whole));
      case SHORT -> Short.valueOf(Shorts.saturatedCast(whole));
      case INT -> Integer.valueOf(Ints.saturatedCast(whole));
      case LONG -> Long.valueOf(whole);
      case FLOAT -> Float.valueOf(number.floatValue());
      default -> Double.valueOf(number.doubleValue());
    };
  }

  private static RangeSet<Scalar> like(List<Term> operands) {
    if (operands.stream().skip(1).anyMatch(operand -> operand.constantValue() == null)) {
      return TreeRangeSet.create();
    }
    int[] prefix = LikePattern.of(operands).prefix();
    if (prefix.length == 0) {
      return setOf(Range.all());
    }
    Scalar first = new Scalar(new String(prefix, 0, prefix.length));
    int next = ++prefix[prefix.length - 1];
    return setOf(
        next > Character.MAX_CODE_POINT || next == Character.MIN_SURROGATE
            ? Range.atLeast(first)
            : Range.closedOpen(first, new Scalar(new String(prefix, 0, prefix.length))));
  }

  private static RangeSet<Scalar> setOf(Range<Scalar> range) {
    return TreeRangeSet.create(List.of(range));
  }
}
