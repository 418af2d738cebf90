package io.cistern.internal.query.term;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import io.cistern.column.ColumnType;
import io.cistern.internal.number.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** Arithmetic and rounding. Whole numbers stay whole, and an overflow is an error. */
final class Arithmetic {
  static final ImmutableMap<String, Function<Arguments, Term>> FUNCTIONS =
      ImmutableMap.of(
          "+",
              args ->
                  args.size() == 1
                      ? unary(args, a -> a, a -> a)
                      : binary(args, Math::addExact, Decimals::add),
          "-",
              args ->
                  args.size() == 1
                      ? unary(args, Math::negateExact, a -> 0 - a)
                      : binary(args, Math::subtractExact, Decimals::subtract),
          "*", args -> binary(args, Math::multiplyExact, Decimals::multiply),
          "/",
              args ->
                  division(args, (a, b) -> b == -1 ? Math.negateExact(a) : a / b, Decimals::divide),
          "%", args -> division(args, (a, b) -> a % b, Decimals::remainder),
          "ABS", args -> unary(args, Math::absExact, Math::abs),
          "FLOOR", args -> unary(args, a -> a, Math::floor),
          "CEILING", args -> unary(args, a -> a, a -> Math.ceil(a) + 0.0),
          "ROUND", Arithmetic::round);

  /** No double has a digit this far from the point. */
  private static final int MAX_PLACES = 400;

  private Arithmetic() {}

  static ColumnType typeOf(Term... operands) {
    return Arrays.stream(operands).allMatch(Term::isWhole) ? ColumnType.LONG : ColumnType.DOUBLE;
  }

  private static Term unary(Arguments args, LongUnaryOperator whole, DoubleUnaryOperator real) {
    Term a = args.expect(1, 1).number(0);
    return args.strict(
        typeOf(a),
        a.isWhole()
            ? result -> result.setWhole(whole.applyAsLong(a.whole()))
            : result -> result.setReal(real.applyAsDouble(a.real())));
  }

  private static Term binary(Arguments args, LongBinaryOperator whole, DoubleBinaryOperator real) {
    Term a = args.number(0);
    Term b = args.number(1);
    return args.strict(typeOf(a, b), body(a, b, whole, real));
  }

  private static Term division(
      Arguments args, LongBinaryOperator whole, DoubleBinaryOperator real) {
    Term a = args.number(0);
    Term b = args.number(1);
    Arguments.Body body = body(a, b, whole, real);
    return args.strict(
        typeOf(a, b),
        result -> {
          if (b.real() == 0) {
            throw args.call().place().cannot("divide by zero");
          }
          return body.run(result);
        });
  }

  private static Arguments.Body body(
      Term a, Term b, LongBinaryOperator whole, DoubleBinaryOperator real) {
    return a.isWhole() && b.isWhole()
        ? result -> result.setWhole(whole.applyAsLong(a.whole(), b.whole()))
        : result -> result.setReal(real.applyAsDouble(a.real(), b.real()));
  }

  private static Term round(Arguments args) {
    if (args.expect(1, 2).size() == 1) {
      return unary(args, a -> a, Arithmetic::halfAwayFromZero);
    }
    Term a = args.number(0);
    Term places = args.typed(1, ColumnType.LONG);
    return args.strict(
        typeOf(a),
        result -> {
          int scale = (int) Longs.constrainToRange(places.whole(), -MAX_PLACES, MAX_PLACES);
          if (!Double.isFinite(a.real())) {
            return result.setReal(a.real());
          }
          BigDecimal exact =
              a.isWhole() ? BigDecimal.valueOf(a.whole()) : Decimals.shortest(a.real());
          BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_UP);
          return a.isWhole()
              ? result.setWhole(rounded.longValueExact())
              : result.setReal(rounded.doubleValue());
        });
  }

  private static double halfAwayFromZero(double value) {
    double nearest = Math.rint(value);
    // Adding zero turns -0.0 into 0.0.
    return (Math.abs(value - nearest) == 0.5 ? value + Math.copySign(0.5, value) : nearest) + 0.0;
  }
}
