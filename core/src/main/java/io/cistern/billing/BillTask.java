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
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Bills accounts a page at a time, with a few scans and one write for each page. Doing a page twice
 * is harmless. Use it from one thread, and close it.
 */
public final class BillTask implements AutoCloseable {
  private final RunPlan plan;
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
    this.period = plan.request().period();
    this.table = new BillTable(store);
    this.ledger = new Bills(store, plan.lastRun());
    this.drafter = new Drafter(store, plan);
    this.rivals = new Rivals(store, plan, ledger, drafter);
    this.neighbours = new Neighbours(plan, ledger, drafter);
    this.proposal =
        plan.request()
            .proposal()
            .map(proposed -> Tariff.parse("the proposed tariff", proposed.owrs()))
            .map(tariff -> Term.of("", tariff, period.from(), period.to(), period));
    overlapping.add(period);
    ledger.periods().stream().filter(period::overlaps).forEach(overlapping::add);
  }

  /** Bills a page from {@link RunPlan#pages}, and returns the report that the run needs of it. */
  public byte[] bill(List<Account> accounts) {
    List<History> found = histories(Lists.transform(accounts, Account::id));
    ListMultimap<String, History> histories = Multimaps.index(found, History::accountId);
    List<Draft> drafts = new ArrayList<>(accounts.size());
    for (Account account : accounts) {
      drafts.add(new Draft(account, period, History.of(period, histories.get(account.id())), plan));
    }
    drafter.link(drafts);
    drafts.forEach(draft -> checkOverlap(draft, histories.get(draft.account.id())));
    drafter.measureAndPrice(drafts);
    Report report = Report.empty(rivals.check(drafts));
    found.forEach(history -> noteStrays(history, report));
    ListMultimap<Draft, Draft> revisions = neighbours.revise(drafts);
    for (Draft draft : drafts) {
      if (!draft.isIdle()) {
        compare(draft, conclude(draft, report), report);
        noteSensors(draft, report);
      }
      revisions.get(draft).forEach(revision -> conclude(revision, report));
    }
    if (!plan.request().dryRun()) {
      table.putAll(
          report.outcomes().stream()
              .filter(Report.Outcome::written)
              .map(Report.Outcome::bill)
              .toList(),
          plan.token());
    }
    return report.toBytes();
  }

  @Override
  public void close() {
    drafter.close();
  }

  /** A page of all accounts is one range of keys, which is cheaper to scan than a range each. */
  private List<History> histories(List<String> ids) {
    return plan.request().accounts().isPresent()
        ? ledger.histories(overlapping, ids)
        : ledger.histories(overlapping, ids.get(0), ids.get(ids.size() - 1));
  }

  private void noteStrays(History history, Report report) {
    for (String token : history.strays()) {
      // A task that is tried again finds the rows of its own first attempt.
      if (history.period().equals(period) && !token.equals(plan.token())) {
        report.strays().add(new Report.Stray(history.accountId(), token));
      }
    }
  }

  private void checkOverlap(Draft draft, List<History> histories) {
    for (History other : histories) {
      if (!draft.spans.isEmpty()
          && !other.period().equals(period)
          && other.issued().filter(bill -> !bill.basis().uses().isEmpty()).isPresent()) {
        BillingPeriod billed = other.period();
        draft.hold(
            ("The period overlaps %s to %s in %s, which has been billed."
                    + " Bill that period again, or one that adjoins it")
                .formatted(billed.from(), billed.to(), billed.zone()));
      }
    }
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
