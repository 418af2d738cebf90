package io.cistern.billing.run;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.cistern.TimeRange;
import io.cistern.billing.Amounts;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Totals;
import io.cistern.billing.Uncovered;
import io.cistern.billing.calculation.RunPlan;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Adds up the reports of a run. */
public final class RunTally {
  /** The periods that the run has rows in, its own first. */
  final Set<BillingPeriod> periods = new LinkedHashSet<>();

  /** The tokens of the tasks that wrote rows. */
  final Set<String> rowTokens = new LinkedHashSet<>();

  final Map<TimeRange, Uncovered> uncovered = new LinkedHashMap<>();

  boolean changed;
  boolean hasStrays;
  boolean settled = true;

  private final RunPlan plan;
  private final Multiset<Bill.Status> statuses = EnumMultiset.create(Bill.Status.class);
  private long issued;
  private long revised;
  private BigDecimal billedLiters = BigDecimal.ZERO;
  private BigDecimal estimatedLiters = BigDecimal.ZERO;
  private BigDecimal heldLiters = BigDecimal.ZERO;
  private BigDecimal amount = Amounts.NO_MONEY;
  private BigDecimal adjustments = Amounts.NO_MONEY;

  RunTally(RunPlan plan) {
    this.plan = plan;
    periods.add(plan.request().period());
  }

  void add(TaskReport report) {
    settled &= report.settled();
    hasStrays |= !report.strays().isEmpty();
    report.uncovered().forEach(days -> uncovered.merge(days.time(), days, Uncovered::plus));
    for (TaskReport.Outcome outcome : report.outcomes()) {
      Bill bill = outcome.bill();
      if (outcome.written()) {
        changed = true;
        rowTokens.add(report.token());
        periods.add(bill.period());
      }
      if (outcome.isNew() && bill.total().isPresent()) {
        issued += bill.revision() == 1 ? 1 : 0;
        revised += bill.revision() > 1 ? 1 : 0;
        adjustments = adjustments.add(bill.adjustment());
      }
      if (bill.isShown() && bill.period().equals(plan.request().period())) {
        count(bill);
      }
    }
  }

  Totals totals(UnbilledWater unbilled) {
    return new Totals(
        statuses.count(Bill.Status.BILLED),
        statuses.count(Bill.Status.ESTIMATED),
        statuses.count(Bill.Status.HELD),
        issued,
        revised,
        unbilled.count(),
        Amounts.trim(billedLiters),
        Amounts.trim(estimatedLiters),
        Amounts.trim(heldLiters),
        unbilled.liters(),
        amount,
        adjustments);
  }

  private void count(Bill bill) {
    statuses.add(bill.status());
    if (bill.isHeld()) {
      heldLiters = heldLiters.add(bill.liters());
    } else {
      billedLiters = billedLiters.add(bill.liters()).subtract(bill.estimatedLiters());
      estimatedLiters = estimatedLiters.add(bill.estimatedLiters());
    }
    amount = amount.add(bill.standingTotal().orElse(Amounts.NO_MONEY));
  }
}
