package io.cistern.cli.billing;

import io.cistern.billing.Bill;
import io.cistern.billing.BillRun;
import io.cistern.billing.Totals;
import io.cistern.billing.Unbilled;
import io.cistern.usage.LocalTimes;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** What a run did, for a person: counts, the litres reconciled, and what needs attention. */
final class RunSummary {
  private static final int MAX_HELD = 100;

  private final BillRun run;
  private final boolean dryRun;
  private final List<Bill> held = new ArrayList<>();

  RunSummary(BillRun run, boolean dryRun) {
    this.run = run;
    this.dryRun = dryRun;
  }

  void note(Bill bill) {
    if (bill.isHeld() && held.size() < MAX_HELD) {
      held.add(bill);
    }
  }

  String text(String files) {
    Totals totals = run.totals();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s: %s billed, %s estimated, %s held; total %s."
            .formatted(
                run.period(),
                totals.billed(),
                totals.estimated(),
                totals.held(),
                totals.amount().toPlainString()));
    lines.add(outcome(totals));
    lines.add(
        "Litres: %s metered = %s billed + %s held + %s unbilled; %s more estimated."
            .formatted(
                totals.meteredLiters().toPlainString(),
                totals.billedLiters().toPlainString(),
                totals.heldLiters().toPlainString(),
                totals.unbilledLiters().toPlainString(),
                totals.estimatedLiters().toPlainString()));
    held.forEach(bill -> lines.add("Held " + bill.accountId() + ": " + bill.reason()));
    if (totals.held() > held.size()) {
      lines.add("... and " + (totals.held() - held.size()) + " more held; the list has them all.");
    }
    List<Unbilled> unbilled = run.unbilled();
    unbilled.forEach(water -> lines.add(describe(water)));
    if (totals.unbilledSensors() > unbilled.size()) {
      lines.add("... and " + (totals.unbilledSensors() - unbilled.size()) + " smaller cases.");
    }
    if (!dryRun && totals.accounts() > 0) {
      lines.add("Avro files: " + files);
    }
    return String.join("\n", lines);
  }

  private String outcome(Totals totals) {
    String changes =
        "%s new, %s revised, adjustments %s."
            .formatted(totals.issued(), totals.revised(), totals.adjustments().toPlainString());
    return dryRun
        ? "Dry run, nothing issued. A real one would make " + changes
        : run.committed()
            .map(committed -> "Run " + committed.number() + ": " + changes)
            .orElse("Nothing has changed, so nothing was issued.");
  }

  private String describe(Unbilled water) {
    ZoneId zone = run.period().zone();
    String when =
        water.span().equals(run.period().range())
            ? ""
            : " from %s to %s"
                .formatted(
                    LocalTimes.show(water.span().from(), zone),
                    LocalTimes.show(water.span().to(), zone));
    return "Unbilled water: sensor %s has no account%s, and measured %s L.%s"
        .formatted(
            water.sensorId(),
            when,
            water.liters().toPlainString(),
            water.note().isEmpty() ? "" : " It may be more. " + water.note());
  }
}
