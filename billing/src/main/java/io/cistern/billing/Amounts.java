package io.cistern.billing;

import io.cistern.formula.Rational;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Money and litres in the one form in which equal amounts are equal objects. */
public final class Amounts {
  public static final BigDecimal NO_MONEY = new BigDecimal("0.00");

  private static final int EXACT_SCALE = 30;

  private Amounts() {}

  public static BigDecimal cents(Rational amount) {
    return amount.round(2, RoundingMode.HALF_UP);
  }

  /** Returns a share of some litres as a decimal: exactly if it has one, else to the millilitre. */
  public static BigDecimal liters(Rational share) {
    BigDecimal fine = share.round(EXACT_SCALE, RoundingMode.HALF_UP);
    return trim(Rational.of(fine).equals(share) ? fine : share.round(3, RoundingMode.HALF_UP));
  }

  /** Drops the zeros at the end of the decimals. */
  public static BigDecimal trim(BigDecimal liters) {
    BigDecimal stripped = liters.scale() > 0 ? liters.stripTrailingZeros() : liters;
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }
}
