package io.cistern.billing.presentation;

import io.cistern.billing.Amounts;
import io.cistern.formula.Rational;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Numbers and dates as a customer reads them. */
final class InvoiceText {
  private static final int QUANTITY_DECIMALS = 3;
  private static final int PRICE_DECIMALS = 5;
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("d MMMM uuuu", Locale.ENGLISH);
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("d MMM uuuu, HH:mm", Locale.ENGLISH);

  private InvoiceText() {}

  static String money(BigDecimal amount) {
    return String.format(Locale.ROOT, "%,.2f", amount);
  }

  static String quantity(Rational amount) {
    return grouped(amount, 0, QUANTITY_DECIMALS);
  }

  static String price(Rational amount) {
    return grouped(amount, 2, PRICE_DECIMALS);
  }

  static String liters(Rational amount) {
    return grouped(amount, 0, 0);
  }

  static String date(LocalDate day) {
    return DATE.format(day);
  }

  static String time(Instant time, ZoneId zone) {
    return TIME.format(time.atZone(zone));
  }

  /** Returns the first and the last day of a period whose end is excluded. */
  static String days(LocalDate from, LocalDate to) {
    return date(from) + " to " + date(to.minusDays(1));
  }

  private static String grouped(Rational number, int leastDecimals, int mostDecimals) {
    BigDecimal rounded = Amounts.trim(number.round(mostDecimals, RoundingMode.HALF_UP));
    return String.format(
        Locale.ROOT, "%,." + Math.max(leastDecimals, rounded.scale()) + "f", rounded);
  }
}
