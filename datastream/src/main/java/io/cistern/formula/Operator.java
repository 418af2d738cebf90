package io.cistern.formula;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.Locale;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Everything that a formula can do to numbers. One with a single operand ignores its second. */
enum Operator {
  ADD(2, Rational::add),
  SUBTRACT(2, Rational::subtract),
  MULTIPLY(2, Rational::multiply),
  DIVIDE(2, Rational::divide),
  POWER(2, Operator::power),
  NEGATE(1, (x, unused) -> x.negate()),
  MIN(2, Rational::min),
  MAX(2, Rational::max),
  ABS(1, (x, unused) -> x.signum() < 0 ? x.negate() : x),
  ROUND(1, (x, unused) -> x.whole(RoundingMode.HALF_EVEN)),
  FLOOR(1, (x, unused) -> x.whole(RoundingMode.FLOOR)),
  CEILING(1, (x, unused) -> x.whole(RoundingMode.CEILING)),
  SQRT(StrictMath::sqrt),
  EXP(StrictMath::exp),
  LN(StrictMath::log),
  LOG10(StrictMath::log10);

  /** The operators that are called by name. */
  static final ImmutableMap<String, Operator> FUNCTIONS =
      Maps.uniqueIndex(EnumSet.range(MIN, LOG10), op -> op.name().toLowerCase(Locale.ROOT));

  private static final Rational MAX_EXPONENT = Rational.of(1000);

  final int operands;

  @SuppressWarnings("ImmutableEnumChecker") // A pure function.
  private final BinaryOperator<Rational> exact;

  /** The function on doubles that defines an operator whose results are not fractions. */
  @SuppressWarnings("ImmutableEnumChecker") // A pure function.
  final @Nullable DoubleUnaryOperator irrational;

  Operator(int operands, BinaryOperator<Rational> exact) {
    this.operands = operands;
    this.exact = exact;
    this.irrational = null;
  }

  Operator(DoubleUnaryOperator function) {
    this.operands = 1;
    this.exact = (x, unused) -> Rational.shortest(function.applyAsDouble(x.doubleValue()));
    this.irrational = function;
  }

  Rational apply(Rational left, Rational right) {
    return exact.apply(left, right);
  }

  private static Rational power(Rational base, Rational exponent) {
    if (exponent.max(exponent.negate()).compareTo(MAX_EXPONENT) > 0) {
      throw new ArithmeticException("an exponent is beyond " + MAX_EXPONENT);
    }
    return exponent.isWhole()
        ? base.pow(exponent.numerator().intValue())
        : Rational.shortest(StrictMath.pow(base.doubleValue(), exponent.doubleValue()));
  }
}
