package io.cistern.cli.billing;

import io.cistern.Cursor;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Run;
import io.cistern.billing.Totals;
import io.cistern.billing.ledger.Bills;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.PeriodOptions;
import io.cistern.output.RecordWriter;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "bills", description = "List the bills of earlier runs, or the runs themselves.")
public final class BillsCommand extends CisternCommand {
  @Mixin private PeriodOptions dates = new PeriodOptions();

  @Option(names = "--account", paramLabel = "ID", description = "Only this account's bills.")
  private @Nullable String account;

  @Option(names = "--revisions", description = "Every revision and hold, not only the latest.")
  private boolean revisions;

  @Option(names = "--held", description = "Only the accounts that are held.")
  private boolean held;

  @Option(names = "--runs", description = "The runs, each with its totals.")
  private boolean runs;

  @Option(names = "--run", paramLabel = "N", description = "What one run made, or a draft would.")
  private @Nullable Long madeBy;

  @Override
  protected ExitStatus run() {
    if (madeBy != null && (runs || revisions || dates.isGiven())) {
      throw wrongCall("Cannot use --run with --runs, --revisions or a period");
    }
    if (runs && (account != null || revisions || held)) {
      throw wrongCall("Cannot use --runs with --account, --revisions or --held");
    }
    Bills bills = new Bills(store());
    List<BillingPeriod> periods = dates.among(bills.periods());
    if (runs) {
      listRuns(dates.isGiven() ? runsOf(bills, periods) : bills.runs());
    } else {
      try (RecordWriter records = records(Bill.COLUMNS)) {
        (madeBy != null
                ? select(bills, madeBy)
                : Cursor.of(periods).flatMap(period -> select(bills, period)))
            .filter(bill -> !held || bill.isHeld())
            .forEach(bill -> records.write(bill.values()));
      }
    }
    if (periods.isEmpty() && madeBy == null) {
      say(dates.isGiven() ? "That period has not been billed." : "Nothing has been billed yet.");
    }
    return ExitStatus.DONE;
  }

  private Cursor<Bill> select(Bills bills, BillingPeriod period) {
    if (account == null) {
      return revisions ? bills.revisions(period) : bills.of(period);
    }
    return Cursor.of(
        revisions
            ? bills.revisions(account, period)
            : bills.find(account, period).stream().toList());
  }

  private Cursor<Bill> select(Bills bills, long run) {
    return bills
        .madeBy(bills.require(run))
        .filter(bill -> account == null || bill.accountId().equals(account));
  }

  private static List<Run> runsOf(Bills bills, List<BillingPeriod> periods) {
    return periods.stream()
        .flatMap(period -> bills.runsOf(period).stream().filter(run -> run.period().equals(period)))
        .sorted(Comparator.comparingLong(Run::number))
        .toList();
  }

  private void listRuns(List<Run> all) {
    try (RecordWriter records =
        records(
            "run",
            "as_of",
            "period_start",
            "period_end",
            "zone",
            "accounts",
            "billed",
            "estimated",
            "held",
            "issued",
            "revised",
            "total",
            "adjustments",
            "metered_liters",
            "billed_liters",
            "estimated_liters",
            "held_liters",
            "unbilled_liters")) {
      for (Run run : all) {
        Totals totals = run.totals();
        records.row(
            run.number(),
            run.asOf(),
            run.period().from().toString(),
            run.period().to().toString(),
            run.period().zone().getId(),
            totals.accounts(),
            totals.billed(),
            totals.estimated(),
            totals.held(),
            totals.issued(),
            totals.revised(),
            totals.amount(),
            totals.adjustments(),
            totals.meteredLiters(),
            totals.billedLiters(),
            totals.estimatedLiters(),
            totals.heldLiters(),
            run.unbilledLiters().orElse(null));
      }
    }
  }
}
