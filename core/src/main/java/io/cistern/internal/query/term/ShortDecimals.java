package io.cistern.internal.query.term;

/**
 * Arithmetic on doubles as the decimals that people wrote, so that 0.3 - 0.1 is 0.2. Both operands
 * become whole numbers, which doubles hold exactly, and one division rounds the result. Operands of
 * more than 15 digits are calculated as plain doubles.
 */
final class ShortDecimals {
  private static final double DIGIT_LIMIT = 1e15;

  /** Small enough that the product of two scales is still a power of ten that a double holds. */
  private static final double MAX_SCALE = 1e11;

  private ShortDecimals() {}

  static double add(double a, double b) {
    double scale = commonScale(a, b);
    return scale == 0 ? a + b : (Math.rint(a * scale) + Math.rint(b * scale)) / scale;
  }

  static double subtract(double a, double b) {
    return add(a, -b);
  }

  static double multiply(double a, double b) {
    double scaleOfA = scaleOf(a);
    double scaleOfB = scaleOf(b);
    double digits = Math.rint(a * scaleOfA) * Math.rint(b * scaleOfB);
    return scaleOfA * scaleOfB != 0 && Math.abs(digits) < 0x1p53
        ? digits / (scaleOfA * scaleOfB)
        : a * b;
  }

  static double divide(double a, double b) {
    double scale = commonScale(a, b);
    return scale == 0 ? a / b : Math.rint(a * scale) / Math.rint(b * scale);
  }

  static double remainder(double a, double b) {
    double scale = commonScale(a, b);
    return scale == 0 ? a % b : (Math.rint(a * scale) % Math.rint(b * scale)) / scale;
  }

  /** Returns the power of ten that makes both short whole numbers, or 0. */
  private static double commonScale(double a, double b) {
    double scaleOfA = scaleOf(a);
    double scaleOfB = scaleOfA == 0 ? 0 : scaleOf(b);
    double scale = scaleOfB == 0 ? 0 : Math.max(scaleOfA, scaleOfB);
    return Math.max(Math.abs(a), Math.abs(b)) * scale < DIGIT_LIMIT ? scale : 0;
  }

  private static double scaleOf(double value) {
    for (double scale = 1;
        scale <= MAX_SCALE && Math.abs(value) * scale < DIGIT_LIMIT;
        scale *= 10) {
      if (Math.rint(value * scale) / scale == value) {
        return scale;
      }
    }
    return 0;
  }
}
