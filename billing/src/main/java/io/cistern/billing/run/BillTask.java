package io.cistern.billing.run;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.billing.Amounts;
import io.cistern.billing.Bill;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.calculation.BillTerms;
import io.cistern.billing.calculation.Calculation;
import io.cistern.billing.calculation.Calculator;
import io.cistern.billing.calculation.NearestBills;
import io.cistern.billing.calculation.NeighbourRevisions;
import io.cistern.billing.calculation.Overlap;
import io.cistern.billing.calculation.RunPlan;
import io.cistern.billing.calculation.SharedSensors;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.billing.ledger.BillTable;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.price.TariffTerm;
import io.cistern.container.Store;
import io.cistern.tariff.Tariff;
import io.cistern.usage.MeterSpan;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Bills accounts a page at a time, with a few scans and one write for each page. Its rows have a
 * token of their own, which counts only if its reports reach the run; so an attempt that failed, or
 * that still runs beside this one, leaves nothing. Use it from one thread, and close it.
 */
public final class BillTask implements AutoCloseable {

  private final RunPlan plan;
  private final String token;
  private final BillingPeriod period;
  private final BillTable table;
  private final Bills ledger;
  private final Calculator calculator;
  private final SharedSensors shared;
  private final NeighbourRevisions neighbours;
  private final Optional<TariffTerm> proposal;

  /** The run's period, and the billed ones that overlap it. */
  private final Set<BillingPeriod> overlapping = new HashSet<>();

  public BillTask(Store store, RunPlan plan) {
    this.plan = plan;
    this.token = plan.newRowToken();
    this.period = plan.request().period();
    this.table = new BillTable(store);
    this.ledger = new Bills(store, plan.lastRun());
    NearestBills nearestBills = new NearestBills(ledger);
    this.calculator = new Calculator(store, plan, nearestBills);
    this.shared = new SharedSensors(store, plan, ledger, nearestBills, calculator);
    this.neighbours = new NeighbourRevisions(plan, calculator, shared);
    this.proposal =
        plan.request()
            .proposal()
            .map(proposed -> Tariff.parse("the proposed tariff", proposed.owrs()))
            .map(tariff -> new TariffTerm("", tariff, period.from(), period.to()));
    overlapping.add(period);
    nearestBills.periodsAround(period).stream().filter(period::overlaps).forEach(overlapping::add);
  }

  /** Bills a page from {@link RunPlan#pages}, and returns the report that the run needs of it. */
  public byte[] bill(List<Account> accounts) {
    return bill(accounts, UnaryOperator.identity(), calculation -> true).toBytes();
  }

  /**
   * Bills a page on other terms.
   *
   * @param wanted which of the results to keep. Nothing is written for the others
   */
  TaskReport bill(
      List<Account> accounts, UnaryOperator<BillTerms> change, Predicate<Calculation> wanted) {
    boolean dense = plan.request().accounts().isEmpty();
    List<BillHistory> found =
        ledger.histories(overlapping, Lists.transform(accounts, Account::id), dense);
    ListMultimap<String, BillHistory> histories = Multimaps.index(found, BillHistory::accountId);
    List<Calculation> calculations =
        calculator.calculate(
            accounts.stream()
                .map(
                    account ->
                        BillTerms.of(
                            account,
                            period,
                            BillHistory.of(period, histories.get(account.id())),
                            plan))
                .map(change)
                .toList(),
            dense);
    Map<Calculation, Overlap> overlaps = new HashMap<>();
    for (Calculation calculation : calculations) {
      Overlap.find(calculation, histories.get(calculation.account().id()))
          .ifPresent(one -> overlaps.put(calculation, one));
    }
    overlaps.forEach((calculation, overlap) -> calculation.hold(overlap.hold()));

    TaskReport report = TaskReport.empty(token, shared.check(calculations));
    found.forEach(history -> noteStrays(history, report));
    ListMultimap<Calculation, Calculation> revisions = neighbours.revise(calculations);
    for (Calculation calculation : calculations.stream().filter(wanted).toList()) {
      Overlap overlap = overlaps.get(calculation);
      if (overlap != null && calculation.terms().issued().isEmpty()) {
        refuse(calculation, overlap, report);
      } else if (!calculation.isIdle()) {
        Bill bill = conclude(calculation, report);
        compare(calculation, bill, report);
        withdrawHoldsUnder(bill, histories.get(calculation.account().id()), report);
        calculation.uncovered().ifPresent(report.uncovered()::add);
      }
      noteSensors(calculation, report);
      revisions.get(calculation).forEach(revision -> conclude(revision, report));
    }
    if (!plan.request().dryRun()) {
      table.putAll(report.written(), token);
    }
    return report;
  }

  @Override
  public void close() {
    calculator.close();
  }

  private void noteStrays(BillHistory history, TaskReport report) {
    if (history.period().equals(period)) {
      history.strays().stream()
          .filter(stray -> !stray.equals(token))
          .forEach(stray -> report.strays().add(new TaskReport.Stray(history.accountId(), stray)));
    }
  }

  /** The fault lies in the request and not in the account, so the hold is listed but not stored. */
  private void refuse(Calculation calculation, Overlap overlap, TaskReport report) {
    if (!overlap.isFinalBill()) {
      report
          .outcomes()
          .add(new TaskReport.Outcome(calculation.conclude(plan.asOf()), false, Amounts.NO_MONEY));
    }
    calculation.terms().latest().ifPresent(hold -> withdraw(hold, report));
  }

  /**
   * A period that overlaps a bill can never be billed, so nobody should be asked to clear its hold.
   */
  private void withdrawHoldsUnder(Bill bill, List<BillHistory> histories, TaskReport report) {
    for (BillHistory other : histories) {
      if (bill.total().isPresent() && !other.period().equals(period) && other.issued().isEmpty()) {
        other.latest().ifPresent(hold -> withdraw(hold, report));
      }
    }
  }

  private static void withdraw(Bill hold, TaskReport report) {
    report.outcomes().add(new TaskReport.Outcome(hold.withdrawn(), true, Amounts.NO_MONEY));
  }

  private Bill conclude(Calculation calculation, TaskReport report) {
    Bill bill = calculation.conclude(plan.asOf());
    report
        .outcomes()
        .add(
            new TaskReport.Outcome(
                bill,
                !calculation.terms().latest().equals(Optional.of(bill)),
                bill.isHeld() ? calculation.atStake() : Amounts.NO_MONEY));
    return bill;
  }

  private void compare(Calculation calculation, Bill bill, TaskReport report) {
    if (proposal.isEmpty() || bill.total().isEmpty()) {
      return;
    }
    String name = plan.request().proposal().map(BillRequest.Proposal::replaces).orElse("");
    Predicate<String> replaced = tariff -> name.isEmpty() || name.equalsIgnoreCase(tariff);
    if (calculation.account().spells(period.from(), period.to()).stream()
        .anyMatch(spell -> replaced.test(spell.account().tariff()))) {
      report.comparisons().add(ProposalPrices.of(calculation, bill, proposal.get(), replaced));
    }
  }

  private void noteSensors(Calculation calculation, TaskReport report) {
    for (Meter supply : calculation.supplyMeters()) {
      if (!supply.datastream().isEmpty()) {
        calculator
            .sensorsBehind(supply)
            .forEach(key -> report.served().add(new TaskReport.Served(key, Optional.empty())));
      }
    }
    for (MeterSpan one : calculation.spans()) {
      Optional<TimeRange> span =
          Optional.of(one.span()).filter(Predicate.not(period.range()::equals));
      report.served().add(new TaskReport.Served(one.sensorKey(), span));
      calculator
          .sensorsBehind(one.meter())
          .forEach(key -> report.served().add(new TaskReport.Served(key, span)));
    }
  }
}
