package io.cistern.internal.number;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;

/**
 * Doubles as the decimals that people wrote, so that 0.3 - 0.1 is 0.2.
 *
 * <p>The quick path is for a decimal of up to 15 digits, as nearly every reading is. Times a power
 * of ten, its scale, it is a whole number that a double holds exactly: 0.3 and 0.1 become 3 and 1,
 * and one division by 10 rounds the result. The operations here calculate longer operands as plain
 * doubles. {@link DecimalSum} stays exact for those too.
 */
public final class Decimals {
  /** A decimal of at most 15 digits is the only one that short to name its double. */
  static final double DIGIT_LIMIT = 1e15;

  /** Small enough that the product of two scales is still a power of ten that a double holds. */
  private static final double MAX_OPERAND_SCALE = 1e11;

  private Decimals() {}

  /** Returns the shortest decimal that reads back as the finite value, which JDK 17 may not. */
  public static BigDecimal shortest(double value) {
    return new BigDecimal(NumberOutput.toString(value, true));
  }

  /** Returns a number without exponent or trailing zeros. */
  public static String plain(BigDecimal value) {
    return value.stripTrailingZeros().toPlainString();
  }

  public static double add(double a, double b) {
    double scale = commonScale(a, b);
    return scale == 0 ? a + b : (Math.rint(a * scale) + Math.rint(b * scale)) / scale;
  }

  public static double subtract(double a, double b) {
    return add(a, -b);
  }

  public static double multiply(double a, double b) {
    double scaleOfA = scaleOf(a, 1, MAX_OPERAND_SCALE);
    double scaleOfB = scaleOf(b, 1, MAX_OPERAND_SCALE);
    double digits = Math.rint(a * scaleOfA) * Math.rint(b * scaleOfB);
    return scaleOfA * scaleOfB != 0 && Math.abs(digits) < 0x1p53
        ? digits / (scaleOfA * scaleOfB)
        : a * b;
  }

  public static double divide(double a, double b) {
    double scale = commonScale(a, b);
    return scale == 0 ? a / b : Math.rint(a * scale) / Math.rint(b * scale);
  }

  public static double remainder(double a, double b) {
    double scale = commonScale(a, b);
    return scale == 0 ? a % b : (Math.rint(a * scale) % Math.rint(b * scale)) / scale;
  }

  /** Returns the power of ten that makes both short whole numbers, or 0. */
  private static double commonScale(double a, double b) {
    double scaleOfA = scaleOf(a, 1, MAX_OPERAND_SCALE);
    double scaleOfB = scaleOfA == 0 ? 0 : scaleOf(b, 1, MAX_OPERAND_SCALE);
    double scale = scaleOfB == 0 ? 0 : Math.max(scaleOfA, scaleOfB);
    return Math.max(Math.abs(a), Math.abs(b)) * scale < DIGIT_LIMIT ? scale : 0;
  }

  /** Returns the first power of ten in a range at which a value is a short whole number, or 0. */
  static double scaleOf(double value, double least, double most) {
    for (double scale = least;
        scale <= most && Math.abs(value) * scale < DIGIT_LIMIT;
        scale *= 10) {
      if (isWholeAt(value, scale)) {
        return scale;
      }
    }
    return 0;
  }

  /** Returns whether a value's decimal, times a power of ten, is whole and of up to 15 digits. */
  static boolean isWholeAt(double value, double scale) {
    double digits = Math.rint(value * scale);
    return digits / scale == value && Math.abs(digits) < DIGIT_LIMIT;
  }
}
