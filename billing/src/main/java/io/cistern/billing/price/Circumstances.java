package io.cistern.billing.price;

import com.google.common.collect.Sets;
import io.cistern.CisternException;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.account.UtilityCalendar;
import io.cistern.billing.BillingPeriod;
import io.cistern.formula.Rational;
import io.cistern.tariff.Tariff;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What a price depends on besides the account's columns: its meters, the calendar, its winter. */
public final class Circumstances {
  private static final String SEASON = "season";
  private static final String EVAPOTRANSPIRATION = "et_amount";
  private static final String WINTER_AVERAGE = "winter_average";
  private static final int DAYS_OF_A_MONTH = 30;

  private final TariffBook book;
  private final UtilityCalendar calendar;
  private final List<String> billedVersions;
  private final WinterUse winters;
  private final RoleLiters liters;

  /**
   * Gathers them for one account and period.
   *
   * @param termsAsOf the time as of which the calendar is read
   * @param billedVersions the ids of the tariffs under which a bill was issued on these very terms.
   *     If that took its season from the account, as release 0.1.0 did, so do its revisions
   */
  public Circumstances(
      TariffBook book,
      Instant termsAsOf,
      List<String> billedVersions,
      WinterUse winters,
      RoleLiters liters) {
    this.book = book;
    this.calendar = book.calendar(termsAsOf);
    this.billedVersions = billedVersions;
    this.winters = winters;
    this.liters = liters;
  }

  public RoleLiters liters() {
    return liters;
  }

  /** Returns the names that the calendar must give a value for. */
  List<String> monthlyNames(Account account, TariffTerm version) {
    Tariff tariff = version.tariff();
    String rateClass = account.rateClass();
    boolean seasonal =
        !billedVersions.contains(version.tariffId())
            && tariff.uses(rateClass, SEASON)
            && (tariff.needs(rateClass).contains(SEASON) || !account.attribute(SEASON).isEmpty());
    if (!seasonal && calendar.names().isEmpty()) {
      return List.of();
    }
    return Sets.union(calendar.names(), seasonal ? Set.of(SEASON) : Set.<String>of()).stream()
        .filter(name -> tariff.asksFor(rateClass, name) && !tariff.calculates(rateClass, name, ""))
        .filter(name -> !TariffInputs.insistsOn(account, name))
        .toList();
  }

  /** Returns the calendar's values for the month in which a term starts. */
  Map<String, String> valuesIn(TariffTerm term, List<String> names) {
    Map<String, String> values = new TreeMap<>();
    for (String name : names) {
      YearMonth month = YearMonth.from(term.from());
      String value =
          calendar
              .value(name, month)
              .orElseThrow(
                  () ->
                      new CisternException(
                          ("The tariff needs the %s of %s, which the calendar lacks. Add it with calendar import;"
                                  + " an account's own column counts only if its column overrides lists it")
                              .formatted(name, month)));
      values.put(name, name.equals(EVAPOTRANSPIRATION) ? overNormalPeriod(value, term) : value);
    }
    return values;
  }

  /**
   * Returns the litres behind each of the tariff's volumes for some days, or nothing if it has just
   * the usage.
   *
   * @param share those days' part of the days served
   * @param factor their part of a normal period
   */
  Map<String, Rational> volumes(
      Account account, Tariff tariff, BillingPeriod period, Rational share, Rational factor) {
    Map<String, Rational> volumes = new TreeMap<>();
    for (String name : tariff.needs(account.rateClass())) {
      // A name that no meter has ever had may be a typing error, and must not count as no water.
      if (Meter.roleOf(name).filter(book::isRole).isPresent()
          && account.attribute(name).isEmpty()) {
        volumes.put(name, Rational.ZERO);
      }
    }
    if (!liters.isAllMain()) {
      volumes.put(Meter.usageName(Meter.MAIN), Rational.ZERO);
      liters
          .byRole()
          .forEach(
              (role, water) -> {
                requirePriced(account, tariff, role);
                volumes.put(Meter.usageName(role), Rational.of(water).multiply(share));
              });
    }
    winterUse(account, tariff, period)
        .map(daily -> daily.multiply(Rational.of(tariff.normalDays())).multiply(factor))
        .ifPresent(water -> volumes.put(WINTER_AVERAGE, water));
    return volumes;
  }

  private void requirePriced(Account account, Tariff tariff, String role) {
    String name = Meter.usageName(role);
    if (!role.equals(Meter.MAIN)
        && !role.equals(Meter.DEDUCT)
        && liters.of(role).signum() > 0
        && !tariff.uses(account.rateClass(), name)) {
      throw new CisternException(
          "The class %s does not use %s, so the water of the %s meter would be free. Price it in the tariff, or change the meter's role"
              .formatted(account.rateClass(), name, role));
    }
  }

  /** Without a whole winter's bills, the account's column or the tariff's own number applies. */
  private Optional<Rational> winterUse(Account account, Tariff tariff, BillingPeriod period) {
    List<Integer> months = tariff.winterMonths();
    if (months.isEmpty()
        || !tariff.uses(account.rateClass(), WINTER_AVERAGE)
        || TariffInputs.insistsOn(account, WINTER_AVERAGE)) {
      return Optional.empty();
    }
    LocalDate end = period.from().withDayOfMonth(1);
    while (end.minusMonths(1).getMonthValue() != months.get(months.size() - 1)) {
      end = end.minusMonths(1);
    }
    BillingPeriod winter = new BillingPeriod(end.minusMonths(months.size()), end, period.zone());
    Optional<Rational> daily = winters.litersPerDay(account.id(), winter);
    if (daily.isEmpty()
        && tariff.needs(account.rateClass()).contains(WINTER_AVERAGE)
        && account.attribute(WINTER_AVERAGE).isEmpty()) {
      throw new CisternException(
          "Its bills do not cover the winter, %s. Bill those days, or give the account or the tariff a winter_average"
              .formatted(winter));
    }
    return daily;
  }

  /** OWRS means the evapotranspiration of a whole billing period, which may be several months. */
  private static String overNormalPeriod(String monthly, TariffTerm term) {
    Rational months = Rational.of(term.tariff().normalDays() / DAYS_OF_A_MONTH);
    return Rational.parse(monthly).map(one -> one.multiply(months).toString()).orElse(monthly);
  }
}
