package io.cistern.billing;

import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.account.Accounts;
import io.cistern.container.Key;
import io.cistern.container.Store;
import io.cistern.usage.MeterReader;
import io.cistern.usage.Rules;
import java.util.List;
import java.util.Optional;

/**
 * A finished run. Its tasks wrote bills that nobody could see, and one conditional write made them
 * all count; so a run that is killed leaves nothing, and of two at once the later starts again.
 * Close it when its bills have been read.
 */
public final class BillRun implements AutoCloseable {
  private static final int MAX_ATTEMPTS = 20;
  private static final int TOKEN_BYTES = 9;

  private final Store store;
  private final RunPlan plan;
  private final Tasks.Reports reports;
  private final Tally tally;
  private final UnbilledWater unbilled;
  private Optional<Run> committed = Optional.empty();

  private BillRun(Store store, RunPlan plan, Tasks tasks) {
    this.store = store;
    this.plan = plan;

    this.tally = new Tally(plan);
    this.unbilled = new UnbilledWater(store, plan);
    this.reports = tasks.run(plan);
  }

  /** Bills a period, and commits the result unless it is a dry run or changes nothing. */
  public static BillRun execute(Store store, BillRequest request, Tasks tasks) {
    if (store.containers().find(Accounts.CONTAINER).isEmpty()) {
      throw new NotFoundException("Cannot bill without accounts: add them with accounts import");
    }
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      BillRun run = new BillRun(store, plan(store, request), tasks);
      boolean done = false;
      try {
        done = run.finish();
      } finally {
        if (!done) {
          run.close();
        }
      }
      if (done) {
        return run;
      }
    }
    throw new CisternException(
        "Cannot bill " + request.period() + ": other runs keep committing first. Try again later");
  }

  public BillingPeriod period() {
    return plan.request().period();
  }

  /** Returns the run as it was recorded, unless it was dry or changed nothing. */
  public Optional<Run> committed() {
    return committed;
  }

  public Totals totals() {
    return tally.totals(unbilled);
  }

  /** Returns the largest 10,000 cases of unbilled water; none for a chosen set of accounts. */
  public List<Unbilled> unbilled() {
    return unbilled.largest();
  }

  /** Returns whether it billed a chosen set of accounts, and so did not look for unbilled water. */
  public boolean isChosen() {
    return plan.request().accounts().isPresent();
  }

  /** Returns the times between this period and accounts' last that no period covers. */
  public List<Uncovered> uncovered() {
    return List.copyOf(tally.uncovered.values());
  }

  /**
   * Returns each account's bill as it now stands, followed by its revised neighbours. One that an
   * earlier run made has no adjustment here, since that run has listed it.
   */
  public Cursor<Bill> bills() {
    return outcomes()
        .filter(outcome -> outcome.bill().isShown())
        .map(outcome -> isNew(outcome) ? outcome.bill() : outcome.bill().unadjusted());
  }

  /** Returns the bills, revisions and holds that this run made. */
  public Cursor<Bill> made() {
    return outcomes().filter(this::isNew).map(Report.Outcome::bill).filter(Bill::isShown);
  }

  /** Returns each bill beside its price under the request's proposal, if that has one. */
  public Cursor<Comparison> comparisons() {
    return read().flatMap(report -> Cursor.of(report.comparisons()));
  }

  @Override
  public void close() {
    reports.close();
  }

  private static RunPlan plan(Store store, BillRequest request) {
    Bills ledger = new Bills(store);
    // Zones have several names, and the same instants are the same period under any of them.
    BillingPeriod period =
        ledger.periodsEndingFrom(request.period().to().minusDays(1)).stream()
            .filter(known -> known.range().equals(request.period().range()))
            .findFirst()
            .orElse(request.period());
    PeriodCheck.check(store, request.withPeriod(period), ledger);
    if (!request.dryRun()) {
      new BillTable(store).create();
      ledger.indexRuns();
    }
    // The time is taken last, so that this run sees all that the runs before it saw.
    return new RunPlan(
        request.withPeriod(period),
        RunPlan.newToken(TOKEN_BYTES),
        ledger.lastRun(),
        store.now(),
        Rules.of(store.settings()));
  }

  /** Returns false if the work is void: another run came between, or its pages may disagree. */
  private boolean finish() {
    read()
        .forEach(
            report -> {
              tally.add(report);
              unbilled.add(report);
            });
    if (!isChosen()) {
      unbilled.search();
    }
    if (plan.request().dryRun() || !tally.changed) {
      return tally.settled;
    }
    committed = tally.settled ? commit() : Optional.empty();
    if (committed.isEmpty()) {
      remove(read().flatMap(BillRun::writtenKeys));
    } else if (tally.hasStrays) {
      // Their runs began before this commit, which therefore stops them from committing.
      remove(
          read()
              .flatMap(report -> Cursor.of(report.strays()))
              .map(stray -> BillTable.key(period(), stray.accountId(), stray.token())));
    }
    return committed.isPresent();
  }

  /** Takes the next free number, unless a run that took one since touches the same periods. */
  private Optional<Run> commit() {
    List<BillingPeriod> periods = List.copyOf(tally.periods);
    List<Unbilled> listed = unbilled().stream().limit(Run.MAX_UNBILLED).toList();
    List<String> tokens = List.copyOf(tally.rowTokens);
    RunLog log = new RunLog(store);
    for (long number = plan.lastRun() + 1; ; number++) {
      Run holder =
          log.claim(
              new Run(
                  number,
                  plan.token(),
                  tokens,
                  period(),
                  periods,
                  plan.asOf(),
                  isChosen(),
                  totals(),
                  listed));
      if (holder.token().equals(plan.token())) {
        return Optional.of(holder);
      }
      if (holder.periods().stream().anyMatch(other -> periods.stream().anyMatch(other::touches))) {
        return Optional.empty();
      }
    }
  }

  /** When a hold is lifted and nothing has changed, the standing bill is written but is not new. */
  private boolean isNew(Report.Outcome outcome) {
    return outcome.written() && outcome.bill().asOf().equals(plan.asOf());
  }

  private static Cursor<Key> writtenKeys(Report report) {
    return Cursor.of(report.outcomes())
        .filter(Report.Outcome::written)
        .map(own -> BillTable.key(own.bill().period(), own.bill().accountId(), report.token()));
  }

  private void remove(Cursor<Key> keys) {
    keys.pages(MeterReader.PAGE).forEach(new BillTable(store)::removeAll);
  }

  private Cursor<Report.Outcome> outcomes() {
    return read().flatMap(report -> Cursor.of(report.outcomes()));
  }

  private Cursor<Report> read() {
    return reports.open().map(Report::fromBytes);
  }
}
