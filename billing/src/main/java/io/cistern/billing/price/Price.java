package io.cistern.billing.price;

import static io.cistern.OptionName.option;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.billing.Amounts;
import io.cistern.billing.Basis;
import io.cistern.billing.BillingPeriod;
import io.cistern.formula.Rational;
import io.cistern.tariff.Quote;
import io.cistern.tariff.Tariff;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The exact price of an account's usage in a period. A change of price, of season or of the account
 * splits it by days: the whole usage is priced under each version, and the results are weighed.
 * When in the period the water flowed, or was reported, therefore changes nothing.
 */
public record Price(List<Share> shares) {
  private static final String MAIN_USAGE = Meter.usageName(Meter.MAIN);

  /**
   * Some days' part of the price, which is {@code factor} times the quote.
   *
   * @param month the {@code usage_month} that it was priced in
   * @param liters those days' share of the usage
   * @param volumes as {@link Basis.Part#volumes}
   * @param quote the price of a normal period with those litres divided by the factor
   */
  public record Share(
      TariffTerm term,
      TariffInputs inputs,
      int month,
      Rational days,
      Rational factor,
      Rational liters,
      Map<String, Rational> volumes,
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
          term.from(),
          term.to(),
          term.tariffId(),
          month,
          days,
          factor,
          liters,
          lines,
          volumes,
          inputs.values());
    }

    private boolean isPricedLike(Share other) {
      return quote.equals(other.quote)
          && divided(volumes, factor).equals(divided(other.volumes, other.factor))
          && days.divide(factor).equals(other.days.divide(other.factor))
          && term.tariff().litersPerUnit().equals(other.term.tariff().litersPerUnit());
    }

    private Share joining(Share next) {
      Map<String, Rational> both = new TreeMap<>(volumes);
      next.volumes.forEach((name, more) -> both.merge(name, more, Rational::add));
      return new Share(
          term.during(term.from(), next.term.to()),
          inputs,
          month,
          days.add(next.days),
          factor.add(next.factor),
          liters.add(next.liters),
          both,
          quote);
    }
  }

  /**
   * Prices usage.
   *
   * @param tariffs gives the versions of the tariff with a name
   * @throws CisternException with the reason to hold the account
   */
  public static Price of(
      Account account,
      DaysServed service,
      Function<String, List<TariffTerm>> tariffs,
      Circumstances given) {
    List<Share> shares = new ArrayList<>(1);
    for (Account.Spell spell : account.spells(service.period().from(), service.period().to())) {
      Rational priced = Rational.ZERO;
      for (TariffTerm version : tariffs.apply(spell.account().tariff())) {
        TariffTerm term =
            version.during(
                Comparators.max(version.from(), spell.from()),
                Comparators.min(version.to(), spell.to()));
        Rational days = service.days(term.from(), term.to());
        if (days.signum() > 0) {
          addShares(spell.account(), service, term, given, shares);
          priced = priced.add(days);
        }
      }
      if (!priced.equals(service.days(spell.from(), spell.to()))) {
        throw unknownTariff(spell.account());
      }
    }
    return new Price(shares);
  }

  /** Prices days in which neither the account nor its tariff changes. */
  private static void addShares(
      Account account,
      DaysServed service,
      TariffTerm version,
      Circumstances given,
      List<Share> shares) {
    Tariff tariff = version.tariff();
    if (account.rateClass().isEmpty()) {
      throw new CisternException(
          ("The account names no class. Give it one of %s with accounts import, or pass "
                  + option("class"))
              .formatted(tariff.classes()));
    }
    TariffInputs inputs = TariffInputs.of(account, tariff);
    List<String> monthly = given.monthlyNames(account, version);
    Rational fullDays = Rational.of(service.fullDays(tariff.normalDays()));
    for (TariffTerm term :
        inputs.isSeasonal(account, tariff) || !monthly.isEmpty()
            ? version.byMonth()
            : List.of(version)) {
      Rational days = service.days(term.from(), term.to());
      if (days.signum() > 0) {
        Rational share = days.divide(service.days());
        Rational factor = days.divide(fullDays);
        add(
            shares,
            quote(
                account,
                term,
                inputs.with(given.valuesIn(term, monthly)),
                term.from().getMonthValue(),
                days,
                factor,
                Rational.of(given.liters().delivered()).multiply(share),
                given.volumes(account, tariff, service.period(), share, factor)));
      }
    }
  }

  /** Prices the parts that a bill kept, with its account and its tariff as they were. */
  public static Price again(TariffBook book, Basis basis, BillingPeriod period) {
    List<Share> shares = new ArrayList<>();
    for (Basis.Part part : basis.parts()) {
      Account account = basis.account().on(part.from());
      TariffTerm term =
          book.terms(account.tariff(), basis.termsAsOf(), period).stream()
              .filter(one -> !one.from().isAfter(part.from()) && one.to().isAfter(part.from()))
              .findAny()
              .orElseThrow(() -> unknownTariff(account))
              .during(part.from(), part.to());
      TariffInputs inputs =
          basis.isCurrentEdition()
              ? TariffInputs.of(account, term.tariff()).with(part.values())
              : new TariffInputs(account.attributes(), List.of(), Map.of());
      shares.add(
          quote(
              account,
              term,
              inputs,
              part.month(),
              part.days(),
              part.factor(),
              part.liters(),
              part.volumes()));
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

  /** Returns whether a deduct meter measured water that the tariff takes no notice of. */
  public boolean ignoresDeduct(Account account) {
    String name = Meter.usageName(Meter.DEDUCT);
    return shares.stream()
        .anyMatch(
            share ->
                share.volumes.getOrDefault(name, Rational.ZERO).signum() > 0
                    && !share.term.tariff().uses(account.on(share.term.from()).rateClass(), name));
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
      Rational liters,
      Map<String, Rational> volumes) {
    Tariff tariff = term.tariff();
    Rational litersPerQuotedUnit = tariff.litersPerUnit().multiply(factor);
    Rational usage = volumes.getOrDefault(MAIN_USAGE, liters).divide(litersPerQuotedUnit);
    // The period that is quoted has days / factor days, so that nothing is prorated twice.
    Quote quote =
        tariff.price(
            account.rateClass(),
            usage,
            days.divide(factor),
            inputs.in(month),
            divided(volumes, litersPerQuotedUnit));
    return new Share(term, inputs, month, days, factor, liters, volumes, quote);
  }

  private static Map<String, Rational> divided(Map<String, Rational> volumes, Rational divisor) {
    return volumes.isEmpty()
        ? volumes
        : Maps.transformValues(volumes, liters -> liters.divide(divisor));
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
