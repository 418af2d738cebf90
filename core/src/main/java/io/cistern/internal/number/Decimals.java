package io.cistern.internal.number;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;

/** Doubles as the decimals that people wrote. */
public final class Decimals {
  private Decimals() {}

  /** Returns the shortest decimal that reads back as the finite value, which JDK 17 may not. */
  public static BigDecimal shortest(double value) {
    return new BigDecimal(NumberOutput.toString(value, true));
  }

  /** Returns a number without exponent or trailing zeros. */
  public static String plain(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }
}
