package io.cistern.billing.price;

import static io.cistern.OptionName.option;

import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.account.Account;
import io.cistern.billing.Amounts;
import io.cistern.billing.Basis;
import io.cistern.billing.BillingPeriod;
import io.cistern.formula.Rational;
import io.cistern.tariff.Quote;
import io.cistern.tariff.Tariff;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * The exact price of an account's usage in a period. A change of price or of season splits it by
 * days: the whole usage is priced under each version, and the results are weighed. When in the
 * period the water flowed, or was reported, therefore changes nothing.
 */
public record Price(List<Share> shares) {
  /**
   * Some days' part of the price, which is {@code factor} times the quote.
   *
   * @param month the {@code usage_month} that it was priced in
   * @param liters those days' share of the usage
   * @param quote the price of a normal period with those litres divided by the factor
   */
  public record Share(
      TariffTerm term,
      TariffInputs inputs,
      int month,
      Rational days,
      Rational factor,
      Rational liters,
      Quote quote) {
    public Rational scaled(Rational amount) {
      return amount.multiply(factor);
    }

    public Basis.Part toPart() {
      List<Basis.Line> lines = new ArrayList<>(quote.lines().size());
      for (Quote.Line line : quote.lines()) {
        lines.add(new Basis.Line(line.name(), Amounts.cents(scaled(line.amount()))));
      }
      return new Basis.Part(
          term.from(), term.to(), term.tariffId(), month, days, factor, liters, lines);
    }

    private boolean isPricedLike(Share other) {
      return quote.equals(other.quote)
          && days.divide(factor).equals(other.days.divide(other.factor))
          && term.tariff().litersPerUnit().equals(other.term.tariff().litersPerUnit());
    }

    private Share joining(Share next) {
      return new Share(
          term.during(term.from(), next.term.to()),
          inputs,
          month,
          days.add(next.days),
          factor.add(next.factor),
          liters.add(next.liters),
          quote);
    }
  }

  /**
   * Prices usage.
   *
   * @throws CisternException with the reason to hold the account
   */
  public static Price of(
      Account account, DaysServed service, List<TariffTerm> terms, BigDecimal liters) {
    Rational served = service.days();
    Rational priced = Rational.ZERO;
    List<Share> shares = new ArrayList<>(terms.size());
    for (TariffTerm version : terms) {
      if (service.days(version.from(), version.to()).signum() == 0) {
        continue;
      }
      Tariff tariff = version.tariff();
      if (account.rateClass().isEmpty()) {
        throw new CisternException(
            ("The account names no class. Give it one of %s with accounts import, or pass "
                    + option("class"))
                .formatted(tariff.classes()));
      }
      TariffInputs inputs = TariffInputs.of(account, tariff);
      Rational fullDays = Rational.of(service.fullDays(tariff.normalDays()));
      for (TariffTerm term :
          inputs.isSeasonal(account, tariff) ? version.byMonth() : List.of(version)) {
        Rational days = service.days(term.from(), term.to());
        if (days.signum() > 0) {
          Rational share = Rational.of(liters).multiply(days.divide(served));
          int month = term.from().getMonthValue();
          add(shares, quote(account, term, inputs, month, days, days.divide(fullDays), share));
          priced = priced.add(days);
        }
      }
    }
    if (!priced.equals(served)) {
      throw unknownTariff(account);
    }
    return new Price(shares);
  }

  /** Prices the parts that a bill kept, with its account and its tariff as they were. */
  public static Price again(TariffBook book, Basis basis, BillingPeriod period) {
    Account account = basis.account();
    List<Share> shares = new ArrayList<>();
    for (Basis.Part part : basis.parts()) {
      TariffTerm term =
          book.terms(account.tariff(), basis.termsAsOf(), period).stream()
              .filter(one -> !one.from().isAfter(part.from()) && one.to().isAfter(part.from()))
              .findAny()
              .orElseThrow(() -> unknownTariff(account))
              .during(part.from(), part.to());
      TariffInputs inputs =
          basis.isCurrentEdition()
              ? TariffInputs.of(account, term.tariff())
              : new TariffInputs(account.attributes(), List.of());
      shares.add(
          quote(account, term, inputs, part.month(), part.days(), part.factor(), part.liters()));
    }
    return new Price(shares);
  }

  public Rational amount() {
    Rational amount = Rational.ZERO;
    for (Share share : shares) {
      amount = amount.add(share.scaled(share.quote().amount()));
    }
    return amount;
  }

  public BigDecimal total() {
    return Amounts.cents(amount());
  }

  public List<Basis.Part> parts() {
    return List.copyOf(Lists.transform(shares, Share::toPart));
  }

  /** Returns the account's columns that were not let replace a calculated part. */
  public List<String> ignoredColumns() {
    return shares.stream().flatMap(share -> share.inputs.ignored().stream()).distinct().toList();
  }

  private static void add(List<Share> shares, Share next) {
    int last = shares.size() - 1;
    if (last >= 0 && shares.get(last).isPricedLike(next)) {
      shares.set(last, shares.get(last).joining(next));
    } else {
      shares.add(next);
    }
  }

  private static Share quote(
      Account account,
      TariffTerm term,
      TariffInputs inputs,
      int month,
      Rational days,
      Rational factor,
      Rational liters) {
    Tariff tariff = term.tariff();
    Rational usage = liters.divide(tariff.litersPerUnit()).divide(factor);
    // The period that is quoted has days / factor days, so that nothing is prorated twice.
    Quote quote = tariff.price(account.rateClass(), usage, days.divide(factor), inputs.in(month));
    return new Share(term, inputs, month, days, factor, liters, quote);
  }

  private static CisternException unknownTariff(Account account) {
    return new CisternException(
        account.tariff().isEmpty()
            ? "The account names no tariff. Give it one with accounts import, or pass "
                + option("tariff")
            : "The tariff '%s' is unknown, or not yet in effect when service starts. Add it with tariff add"
                .formatted(account.tariff()));
  }
}
