package io.cistern.billing;

import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.account.Account;
import io.cistern.formula.Rational;
import io.cistern.tariff.Quote;
import io.cistern.tariff.Tariff;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The exact price of an account's usage in a period, prorated and split at price changes. */
record Price(List<Share> shares) {
  /** How many days a period may differ from a normal one and still count as that. */
  private static final Rational LEEWAY = Rational.of(3);

  private static final String MONTH = "usage_month";

  /**
   * One term's part of the price, which is {@code factor} times the quote.
   *
   * @param quote the price of a normal period with the usage divided by the factor
   */
  record Share(Term term, Rational days, Rational factor, BigDecimal liters, Quote quote) {
    Rational scaled(Rational amount) {
      return amount.multiply(factor);
    }

    Basis.Part toPart() {
      List<Basis.Line> lines = new ArrayList<>(quote.lines().size());
      for (Quote.Line line : quote.lines()) {
        lines.add(new Basis.Line(line.name(), Amounts.cents(scaled(line.amount()))));
      }
      return new Basis.Part(term.from(), term.to(), term.tariffId(), days, factor, liters, lines);
    }
  }

  /**
   * Prices usage.
   *
   * @param liters for each term
   * @throws CisternException with the reason to hold the account
   */
  static Price of(Account account, Service service, List<Term> terms, List<BigDecimal> liters) {
    Rational served = service.days();
    Rational priced = Rational.ZERO;
    List<Share> shares = new ArrayList<>(terms.size());
    for (int i = 0; i < terms.size(); i++) {
      Term term = terms.get(i);
      Rational days = service.days(term.from(), term.to());
      if (days.signum() > 0) {
        shares.add(share(account, term, served, days, Amounts.trim(liters.get(i))));
        priced = priced.add(days);
      }
    }
    if (!priced.equals(served)) {
      throw new CisternException(
          account.tariff().isEmpty()
              ? "The account names no tariff. Give it one with accounts import, or pass --tariff"
              : "The tariff '%s' is unknown, or not yet in effect when service starts. Add it with tariff add"
                  .formatted(account.tariff()));
    }
    return new Price(shares);
  }

  /** Prices the litres that a bill kept, with its account and its tariff as they were. */
  static Price again(TariffBook book, Basis basis, BillingPeriod period) {
    List<Term> terms = book.terms(basis.account().tariff(), basis.termsAsOf(), period);
    Map<LocalDate, BigDecimal> liters = new HashMap<>();
    basis.parts().forEach(part -> liters.put(part.from(), part.liters()));
    return of(
        basis.account(),
        new Service(period, Lists.transform(basis.uses(), Basis.Use::source)),
        terms,
        Lists.transform(terms, term -> liters.getOrDefault(term.from(), BigDecimal.ZERO)));
  }

  Rational amount() {
    Rational amount = Rational.ZERO;
    for (Share share : shares) {
      amount = amount.add(share.scaled(share.quote().amount()));
    }
    return amount;
  }

  BigDecimal total() {
    return Amounts.cents(amount());
  }

  List<Basis.Part> parts() {
    return List.copyOf(Lists.transform(shares, Share::toPart));
  }

  private static Share share(
      Account account, Term term, Rational served, Rational days, BigDecimal liters) {
    if (account.rateClass().isEmpty()) {
      throw new CisternException(
          "The account names no class. Give it one of %s with accounts import, or pass --class"
              .formatted(term.tariff().classes()));
    }
    if (liters.signum() < 0) {
      throw new CisternException(
          "The usage from %s to %s is negative, %s L. Check for reverse flow, and correct the reads"
              .formatted(term.from(), term.to(), liters.toPlainString()));
    }
    Tariff tariff = term.tariff();
    Rational normal = Rational.of(tariff.normalDays());
    Rational off = served.max(normal).subtract(served.min(normal));
    // The length of the normal period that is quoted: days / f, so nothing is prorated twice.
    Rational quotedDays = off.compareTo(LEEWAY) <= 0 ? served : normal;
    Rational factor = days.divide(quotedDays);
    Rational usage = Rational.of(liters).divide(tariff.litersPerUnit()).divide(factor);
    Quote quote = tariff.price(account.rateClass(), usage, quotedDays, attributes(account, term));
    return new Share(term, days, factor, liters, quote);
  }

  /** Seasonal tariffs ask for the month, which is that of the term's middle day. */
  private static Map<String, String> attributes(Account account, Term term) {
    if (account.attributes().keySet().stream().anyMatch(MONTH::equalsIgnoreCase)) {
      return account.attributes();
    }
    long middle = (term.from().toEpochDay() + term.to().toEpochDay() - 1) / 2;
    Map<String, String> attributes = new HashMap<>(account.attributes());
    attributes.put(MONTH, Integer.toString(LocalDate.ofEpochDay(middle).getMonthValue()));
    return attributes;
  }
}
