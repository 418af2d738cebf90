package io.cistern.billing.office;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Release;
import io.cistern.billing.calculation.NearestBills;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.price.DaysServed;
import io.cistern.billing.price.RoleLiters;
import io.cistern.container.Store;
import io.cistern.formula.Rational;
import io.cistern.usage.MeterReader;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Timeline;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Estimates a held account's usage from what it used before. */
final class Estimates {
  /** The third estimate in a row is refused, so that somebody goes and reads the meter. */
  private static final int MAX_IN_A_ROW = 2;

  private static final int LATEST_BILLS = 3;

  /** Whole litres, and what they come from, in words. */
  record Estimate(BigDecimal liters, String source, Map<String, BigDecimal> byRole) {}

  /** What the meters of one role used. */
  private record Usage(Rational liters, Rational days) {
    Usage plus(Usage more) {
      return new Usage(liters.add(more.liters), days.add(more.days));
    }

    BigDecimal over(Rational otherDays) {
      return liters.divide(days).multiply(otherDays).round(0, RoundingMode.HALF_UP);
    }
  }

  private final Store store;
  private final Bills ledger;
  private final NearestBills nearest;

  Estimates(Store store, Bills ledger) {
    this.store = store;
    this.ledger = ledger;
    this.nearest = new NearestBills(ledger);
  }

  /**
   * Takes the daily use of the same time last year, else of the latest bills, else of the readings
   * just before the period. A bill whose litres a person gave or estimated is no evidence.
   *
   * @throws CisternException with the reason why there is no estimate
   */
  Estimate of(Bill hold) {
    BillingPeriod period = hold.period();
    List<BillingPeriod> before =
        nearest.periodsAround(period).stream()
            .filter(other -> other.from().isBefore(period.from()))
            .toList();
    List<Bill> newestFirst =
        ledger.histories(before, List.of(hold.accountId()), false).stream()
            .flatMap(history -> history.issued().stream())
            .sorted(Comparator.comparing(Bill::period).reversed())
            .toList();
    if (newestFirst.stream().takeWhile(Estimates::isEstimate).count() >= MAX_IN_A_ROW) {
      throw new CisternException(
          "it would be its third estimate in a row. Have the meter read, or give the litres");
    }
    List<Bill> real =
        newestFirst.stream()
            .filter(bill -> !isGuess(bill) && !bill.basis().uses().isEmpty())
            .toList();
    LocalDate yearAgo =
        period
            .from()
            .plusDays(ChronoUnit.DAYS.between(period.from(), period.to()) / 2)
            .minusYears(1);
    List<Bill> chosen =
        real.stream()
            .filter(
                bill ->
                    !bill.period().from().isAfter(yearAgo) && bill.period().to().isAfter(yearAgo))
            .findFirst()
            .map(List::of)
            .orElseGet(() -> real.stream().limit(LATEST_BILLS).toList());
    Basis basis = hold.basis();
    Map<String, Usage> usage = chosen.isEmpty() ? readingsBefore(period, basis) : usageIn(chosen);
    Rational days = DaysServed.of(basis, period).days();
    RoleLiters liters =
        new RoleLiters(new TreeMap<>(Maps.transformValues(usage, one -> one.over(days))));
    return new Estimate(
        liters.delivered(),
        chosen.isEmpty()
            ? "the readings of the month before"
            : "the daily use in "
                + Joiner.on(", ").join(Lists.transform(Lists.reverse(chosen), Bill::period)),
        liters.isAllMain() ? Map.of() : liters.byRole());
  }

  private static Map<String, Usage> usageIn(List<Bill> bills) {
    Map<String, Usage> byRole = new TreeMap<>();
    for (Bill bill : bills) {
      Basis basis = bill.basis();
      Rational days = DaysServed.of(basis, bill.period()).days();
      for (String role : RoleLiters.of(basis.uses()).byRole().keySet()) {
        byRole.merge(role, new Usage(basis.litersOf(role), days), Usage::plus);
      }
    }
    return byRole;
  }

  private Map<String, Usage> readingsBefore(BillingPeriod period, Basis basis) {
    BillingPeriod month =
        new BillingPeriod(period.from().minusMonths(1), period.from(), period.zone());
    Instant now = store.now();
    Timeline timeline = new Timeline(store, now, month.range(), month.zone());
    List<MeterSpan> spans =
        timeline.spansOf(timeline.metersOf(List.of(basis.account())).get(basis.account().id()));
    List<Basis.Use> known = new ArrayList<>();
    try (MeterReader reader = new MeterReader(store, now, basis.rules())) {
      reader.read(
          spans,
          (measured, index) -> {
            if (measured.hold().isEmpty()) {
              known.add(Basis.Use.of(measured));
            }
          });
    }
    Rational days = new DaysServed(month, basis.account(), spans).days();
    if (spans.isEmpty() || days.signum() == 0 || known.size() < spans.size()) {
      throw new CisternException(
          "it has no earlier bill of real readings to estimate from, and the month before cannot be measured. Give the litres");
    }
    return Maps.transformValues(
        RoleLiters.of(known).byRole(), liters -> new Usage(Rational.of(liters), days));
  }

  private static boolean isEstimate(Bill bill) {
    return bill.basis()
        .release()
        .filter(release -> release.way() == Release.Way.ESTIMATE)
        .isPresent();
  }

  private static boolean isGuess(Bill bill) {
    return bill.flags().contains(Bill.RELEASED);
  }
}
