package io.cistern.billing;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.container.Store;
import io.cistern.tariff.Tariff;
import io.cistern.usage.MeterSpan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Bills accounts a page at a time, with a few scans and one write for each page. Its rows have a
 * token of their own, which counts only if its reports reach the run; so an attempt that failed, or
 * that still runs beside this one, leaves nothing. Use it from one thread, and close it.
 */
public final class BillTask implements AutoCloseable {
  private static final int ATTEMPT_BYTES = 6;

  private final RunPlan plan;
  private final String token;
  private final BillingPeriod period;
  private final BillTable table;
  private final Bills ledger;
  private final Drafter drafter;
  private final Rivals rivals;
  private final Neighbours neighbours;
  private final Optional<Term> proposal;

  /** The run's period, and the billed ones that overlap it. */
  private final Set<BillingPeriod> overlapping = new HashSet<>();

  public BillTask(Store store, RunPlan plan) {
    this.plan = plan;
    this.token = plan.token() + "." + RunPlan.newToken(ATTEMPT_BYTES);
    this.period = plan.request().period();
    this.table = new BillTable(store);
    this.ledger = new Bills(store, plan.lastRun());
    this.drafter = new Drafter(store, plan, ledger);
    this.rivals = new Rivals(store, plan, ledger, drafter);
    this.neighbours = new Neighbours(plan, drafter, rivals);
    this.proposal =
        plan.request()
            .proposal()
            .map(proposed -> Tariff.parse("the proposed tariff", proposed.owrs()))
            .map(tariff -> new Term("", tariff, period.from(), period.to()));
    overlapping.add(period);
    drafter.periodsAround(period).stream().filter(period::overlaps).forEach(overlapping::add);
  }

  /** Bills a page from {@link RunPlan#pages}, and returns the report that the run needs of it. */
  public byte[] bill(List<Account> accounts) {
    boolean dense = plan.request().accounts().isEmpty();
    List<History> found =
        ledger.histories(overlapping, Lists.transform(accounts, Account::id), dense);
    ListMultimap<String, History> histories = Multimaps.index(found, History::accountId);
    List<Draft> drafts = new ArrayList<>(accounts.size());
    for (Account account : accounts) {
      drafts.add(new Draft(account, period, History.of(period, histories.get(account.id())), plan));
    }
    drafter.link(drafts);
    drafter.lookAround(drafts, dense);
    Map<Draft, Overlap> overlaps = new HashMap<>();
    for (Draft draft : drafts) {
      Overlap.find(draft, histories.get(draft.account.id()))
          .ifPresent(one -> overlaps.put(draft, one));
    }
    overlaps.forEach((draft, overlap) -> draft.hold(overlap.hold()));
    drafter.measureAndPrice(drafts);

    Report report = Report.empty(token, rivals.check(drafts));
    found.forEach(history -> noteStrays(history, report));
    ListMultimap<Draft, Draft> revisions = neighbours.revise(drafts);
    for (Draft draft : drafts) {
      Overlap overlap = overlaps.get(draft);
      if (overlap != null && draft.issued.isEmpty()) {
        refuse(draft, overlap, report);
      } else if (!draft.isIdle()) {
        Bill bill = conclude(draft, report);
        compare(draft, bill, report);
        withdrawHoldsUnder(bill, histories.get(draft.account.id()), report);
        Uncovered.before(draft).ifPresent(report.uncovered()::add);
      }
      noteSensors(draft, report);
      revisions.get(draft).forEach(revision -> conclude(revision, report));
    }
    if (!plan.request().dryRun()) {
      table.putAll(
          report.outcomes().stream()
              .filter(Report.Outcome::written)
              .map(Report.Outcome::bill)
              .toList(),
          token);
    }
    return report.toBytes();
  }

  @Override
  public void close() {
    drafter.close();
  }

  private void noteStrays(History history, Report report) {
    if (history.period().equals(period)) {
      history.strays().stream()
          .filter(stray -> !stray.equals(token))
          .forEach(stray -> report.strays().add(new Report.Stray(history.accountId(), stray)));
    }
  }

  /** The fault lies in the request and not in the account, so the hold is listed but not stored. */
  private void refuse(Draft draft, Overlap overlap, Report report) {
    if (!overlap.isFinalBill()) {
      report.outcomes().add(new Report.Outcome(draft.conclude(), false));
    }
    draft.latest.ifPresent(hold -> withdraw(hold, report));
  }

  /**
   * A period that overlaps a bill can never be billed, so nobody should be asked to clear its hold.
   */
  private void withdrawHoldsUnder(Bill bill, List<History> histories, Report report) {
    for (History other : histories) {
      if (bill.total().isPresent() && !other.period().equals(period) && other.issued().isEmpty()) {
        other.latest().ifPresent(hold -> withdraw(hold, report));
      }
    }
  }

  private void withdraw(Bill hold, Report report) {
    report.outcomes().add(new Report.Outcome(hold.withdrawn(plan.asOf()), true));
  }

  private static Bill conclude(Draft draft, Report report) {
    Bill bill = draft.conclude();
    report.outcomes().add(new Report.Outcome(bill, !draft.latest.equals(Optional.of(bill))));
    return bill;
  }

  private void compare(Draft draft, Bill bill, Report report) {
    String replaced = plan.request().proposal().map(BillRequest.Proposal::replaces).orElse("");
    if (proposal.isPresent()
        && bill.total().isPresent()
        && (replaced.isEmpty() || replaced.equalsIgnoreCase(draft.account.tariff()))) {
      report.comparisons().add(Comparison.of(draft, bill, proposal.get()));
    }
  }

  private void noteSensors(Draft draft, Report report) {
    for (MeterSpan one : draft.spans) {
      Optional<TimeRange> span =
          Optional.of(one.span()).filter(Predicate.not(period.range()::equals));
      report.served().add(new Report.Served(one.sensorKey(), span));
      drafter
          .sensorsBehind(one.meter())
          .forEach(key -> report.served().add(new Report.Served(key, span)));
    }
  }
}
