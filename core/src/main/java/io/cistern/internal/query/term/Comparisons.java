package io.cistern.internal.query.term;

import com.google.common.collect.ImmutableMap;
import io.cistern.column.ColumnType;
import io.cistern.internal.query.syntax.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** The comparison operators, BETWEEN and IN. */
final class Comparisons {
  static final ImmutableMap<String, Function<Arguments, Term>> FUNCTIONS =
      ImmutableMap.of(
          "=", args -> compare(args, false, true, false),
          "<>", args -> compare(args, true, false, true),
          "<", args -> compare(args, true, false, false),
          "<=", args -> compare(args, true, true, false),
          ">", args -> compare(args, false, false, true),
          ">=", args -> compare(args, false, true, true),
          "BETWEEN", Comparisons::between,
          "IN", Comparisons::in);

  private Comparisons() {}

  private static Term compare(Arguments args, boolean less, boolean equal, boolean greater) {
    Term[] operands = args.alike();
    Term left = ValueOrder.check(operands[0]);
    Term right = operands[1];
    return args.lazy(
        ColumnType.BOOLEAN,
        (rows, row, result) -> {
          if (!left.evaluate(rows, row) || !right.evaluate(rows, row)) {
            return false;
          }
          int order = ValueOrder.compareResults(left, right);
          return result.setTruth(order < 0 ? less : order == 0 ? equal : greater);
        });
  }

  private static Term between(Arguments args) {
    Term[] operands = args.alike();
    Term value = ValueOrder.check(operands[0]);
    return args.lazy(
        ColumnType.BOOLEAN,
        (rows, row, result) -> {
          if (!value.evaluate(rows, row)) {
            return false;
          }
          boolean hasLow = operands[1].evaluate(rows, row);
          boolean hasHigh = operands[2].evaluate(rows, row);
          boolean outside =
              (hasLow && ValueOrder.compareResults(value, operands[1]) < 0)
                  || (hasHigh && ValueOrder.compareResults(value, operands[2]) > 0);
          return (outside || (hasLow && hasHigh)) && result.setTruth(!outside);
        });
  }

  private static Term in(Arguments args) {
    Term[] operands = args.alike(withListsSpread(args));
    Term value = ValueOrder.check(operands[0]);
    Set<Object> constants = new TreeSet<>(ValueOrder::compare);
    List<Term> others = new ArrayList<>();
    for (Term choice : Arrays.asList(operands).subList(1, operands.length)) {
      Object constant = choice.isConstant() ? choice.constantValue() : null;
      if (constant != null) {
        constants.add(constant);
      } else {
        others.add(choice);
      }
    }
    return args.lazy(
        ColumnType.BOOLEAN,
        (rows, row, result) -> {
          if (!value.evaluate(rows, row)) {
            return false;
          } else if (constants.contains(value.result())) {
            return result.setTruth(true);
          }
          boolean known = true;
          for (Term choice : others) {
            if (!choice.evaluate(rows, row)) {
              known = false;
            } else if (ValueOrder.compareResults(value, choice) == 0) {
              return result.setTruth(true);
            }
          }
          return known && result.setTruth(false);
        });
  }

  /** A parameter that is bound to a collection stands for all its elements. */
  private static List<Term> withListsSpread(Arguments args) {
    List<Term> terms = new ArrayList<>();
    for (int i = 0; i < args.size(); i++) {
      if (i > 0
          && args.get(i) instanceof Expr.Parameter parameter
          && args.scope().context().valueOf(parameter) instanceof Collection<?> values) {
        values.forEach(value -> terms.add(Constants.of(parameter.place(), value)));
      } else {
        terms.add(args.scope().compile(args.get(i)));
      }
    }
    return terms;
  }
}
