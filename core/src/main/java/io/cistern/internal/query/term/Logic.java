package io.cistern.internal.query.term;

import com.google.common.collect.ImmutableMap;
import io.cistern.column.ColumnType;
import java.util.function.Function;

/** Three-valued logic, and the functions that look at NULL itself. */
final class Logic {
  static final ImmutableMap<String, Function<Arguments, Term>> FUNCTIONS =
      ImmutableMap.of(
          "AND", args -> settledBy(false, args),
          "OR", args -> settledBy(true, args),
          "XOR", Logic::xor,
          "NOT", Logic::not,
          "IS NULL", Logic::isNull,
          "COALESCE", Logic::coalesce);

  private Logic() {}

  /** Stops at the first operand that settles it, so an earlier one can guard a later one. */
  private static Term settledBy(boolean decisive, Arguments args) {
    Term[] operands = args.all(ColumnType.BOOLEAN);
    return args.lazy(
        ColumnType.BOOLEAN,
        (rows, row, result) -> {
          boolean known = true;
          for (Term operand : operands) {
            if (!operand.evaluate(rows, row)) {
              known = false;
            } else if (operand.truth() == decisive) {
              return result.setTruth(decisive);
            }
          }
          return known && result.setTruth(!decisive);
        });
  }

  private static Term xor(Arguments args) {
    Term[] operands = args.all(ColumnType.BOOLEAN);
    return args.strict(
        ColumnType.BOOLEAN,
        result -> {
          boolean odd = false;
          for (Term operand : operands) {
            odd ^= operand.truth();
          }
          return result.setTruth(odd);
        });
  }

  private static Term not(Arguments args) {
    Term operand = args.typed(0, ColumnType.BOOLEAN);
    return args.strict(ColumnType.BOOLEAN, result -> result.setTruth(!operand.truth()));
  }

  private static Term isNull(Arguments args) {
    Term operand = args.any(0);
    return args.lazy(
        ColumnType.BOOLEAN, (rows, row, result) -> result.setTruth(!operand.evaluate(rows, row)));
  }

  private static Term coalesce(Arguments args) {
    Term[] operands = args.expect(1, Integer.MAX_VALUE).alike();
    return args.lazy(
        operands[0].isNumber() ? Arithmetic.typeOf(operands) : operands[0].type(),
        (rows, row, result) -> {
          for (Term operand : operands) {
            if (operand.evaluate(rows, row)) {
              return operand.isWhole()
                  ? result.setWhole(operand.whole())
                  : operand.isNumber()
                      ? result.setReal(operand.real())
                      : result.set(operand.result());
            }
          }
          return false;
        });
  }
}
