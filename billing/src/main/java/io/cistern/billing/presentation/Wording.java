package io.cistern.billing.presentation;

import com.google.common.base.Ascii;
import io.cistern.billing.price.Price;
import io.cistern.formula.Rational;
import io.cistern.internal.number.Decimals;
import io.cistern.tariff.Quote;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;

/** How an explanation and an invoice put the same things. */
public final class Wording {
  private static final int SHOWN_DECIMALS = 6;

  private Wording() {}

  /** Returns a number, with an ellipsis if it has more decimals than are shown. */
  public static String number(Rational value) {
    BigDecimal shown = value.round(SHOWN_DECIMALS, RoundingMode.DOWN);
    return Decimals.plain(shown) + (Rational.of(shown).equals(value) ? "" : "...");
  }

  /** Returns a tariff's name for a charge as words: {@code service_charge} as "Service charge". */
  static String charge(String name) {
    String words = name.replace('_', ' ');
    return words.isEmpty() ? words : Ascii.toUpperCase(words.substring(0, 1)) + words.substring(1);
  }

  /** Returns the first and the last day, as a customer reads a period. */
  static String days(LocalDate from, LocalDate to) {
    return from + " to " + to.minusDays(1);
  }

  /** Returns how much of the usage fell into a tier, prorated, and at what price. */
  static String tier(Price.Share share, Quote.Tier tier) {
    return "Tier %s (%s): %s %s at %s"
        .formatted(
            tier.number(),
            tier.to()
                .map(to -> number(share.scaled(tier.from())) + " to " + number(share.scaled(to)))
                .orElseGet(() -> "over " + number(share.scaled(tier.from()))),
            number(share.scaled(tier.units())),
            share.term().tariff().unit(),
            number(tier.price()));
  }
}
