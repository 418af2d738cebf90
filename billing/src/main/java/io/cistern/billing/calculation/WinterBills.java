package io.cistern.billing.calculation;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.cistern.CisternException;
import io.cistern.account.Meter;
import io.cistern.billing.Basis;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.price.DaysServed;
import io.cistern.billing.price.WinterUse;
import io.cistern.formula.Rational;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The winter bills of a page of accounts, read in one scan when the first account needs them. */
final class WinterBills implements WinterUse {
  private final Bills ledger;
  private final List<String> ids;
  private final Map<BillingPeriod, ListMultimap<String, BillHistory>> byWinter = new HashMap<>();

  WinterBills(Bills ledger, List<String> ids) {
    this.ledger = ledger;
    this.ids = ids;
  }

  /** A bill that reaches beyond the winter counts by its days within it. */
  @Override
  public Optional<Rational> litersPerDay(String accountId, BillingPeriod winter) {
    Rational liters = Rational.ZERO;
    Rational covered = Rational.ZERO;
    BillingPeriod cancelled = null;
    for (BillHistory history : byWinter.computeIfAbsent(winter, this::read).get(accountId)) {
      if (history.issued().isPresent()) {
        Basis basis = history.issued().get().basis();
        DaysServed service = DaysServed.of(basis, history.period());
        Rational days = service.days(winter.from(), winter.to());
        if (days.signum() > 0) {
          liters = liters.add(basis.litersOf(Meter.MAIN).multiply(days).divide(service.days()));
          covered = covered.add(days);
        }
      } else if (history.latest().isPresent()) {
        throw new CisternException(
            "Its winter average needs the bill for %s, which is held. Bill or release that first"
                .formatted(history.period()));
      } else if (!history.revisions().isEmpty()) {
        cancelled = history.period();
      }
    }
    Rational all = Rational.of(ChronoUnit.DAYS.between(winter.from(), winter.to()));
    if (cancelled != null && covered.compareTo(all) < 0) {
      throw new CisternException(
          "Its winter average needs the bill for %s, which was cancelled. Bill those days first"
              .formatted(cancelled));
    }
    return covered.compareTo(all) < 0 ? Optional.empty() : Optional.of(liters.divide(covered));
  }

  private ListMultimap<String, BillHistory> read(BillingPeriod winter) {
    List<BillingPeriod> periods = ledger.periodsWithDaysOf(winter);
    return Multimaps.index(
        ledger.histories(periods, ids.stream().distinct().toList(), false), BillHistory::accountId);
  }
}
