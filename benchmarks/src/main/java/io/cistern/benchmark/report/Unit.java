package io.cistern.benchmark.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** What a figure counts. */
public enum Unit {
  SECONDS("s"),
  MILLISECONDS("ms"),
  READINGS_PER_SECOND("readings/s"),
  NANOSECONDS_PER_READING("ns/reading"),
  MICROSECONDS_PER_ACCOUNT("µs/account"),
  BYTES_PER_READING("bytes/reading"),
  BYTES("bytes");

  private final String label;

  Unit(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }

  /** Returns a figure as a cost: a number of which less is better. */
  double cost(double figure) {
    return this == READINGS_PER_SECOND ? 1 / figure : figure;
  }

  /** Shows a figure to three significant digits. */
  static String show(double figure) {
    BigDecimal rounded = BigDecimal.valueOf(figure).round(new MathContext(3));
    return new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(rounded);
  }
}
