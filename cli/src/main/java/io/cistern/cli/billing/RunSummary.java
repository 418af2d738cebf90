package io.cistern.cli.billing;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.cistern.billing.Bill;
import io.cistern.billing.BillRun;
import io.cistern.billing.Totals;
import io.cistern.billing.Unbilled;
import io.cistern.billing.Uncovered;
import io.cistern.usage.LocalTimes;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What a run did, for a person: counts, the litres reconciled, and what needs attention. */
final class RunSummary {
  private static final int MAX_HELD = 100;

  private final BillRun run;
  private final boolean dryRun;
  private final List<Bill> held = new ArrayList<>();

  private final Multiset<String> codes = TreeMultiset.create();
  private BigDecimal behindHolds = BigDecimal.ZERO;

  RunSummary(BillRun run, boolean dryRun) {
    this.run = run;
    this.dryRun = dryRun;
  }

  void note(Bill bill) {
    if (bill.isHeld()) {
      codes.add(bill.reasonCode());
      behindHolds = behindHolds.add(bill.standingTotal().orElse(BigDecimal.ZERO));
      if (held.size() < MAX_HELD) {
        held.add(bill);
      }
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
    if (behindHolds.signum() != 0) {
      lines.add(
          "The total includes "
              + behindHolds.toPlainString()
              + " of bills that stand behind holds.");
    }
    lines.add(
        "Litres: %s metered = %s billed + %s held%s; %s more estimated."
            .formatted(
                totals.meteredLiters().toPlainString(),
                totals.billedLiters().toPlainString(),
                totals.heldLiters().toPlainString(),
                run.isChosen() ? "" : " + " + totals.unbilledLiters().toPlainString() + " unbilled",
                totals.estimatedLiters().toPlainString()));
    if (run.isChosen()) {
      lines.add(
          "Only the chosen accounts are counted, and water without an account was not looked for.");
    }
    run.uncovered().stream().limit(MAX_HELD).forEach(days -> lines.add(describe(days)));
    if (codes.size() > 1) {
      lines.add(
          "Holds by code: "
              + codes.entrySet().stream()
                  .map(code -> code.getCount() + " " + code.getElement())
                  .collect(Collectors.joining(", "))
              + ".");
    }
    held.forEach(bill -> lines.add("Held " + bill.accountId() + ": " + bill.reason()));
    if (totals.held() > held.size()) {
      lines.add("... and " + (totals.held() - held.size()) + " more held; the list has them all.");
    }
    List<Unbilled> unbilled = run.unbilled();
    unbilled.forEach(water -> lines.add(describe(water)));
    if (totals.unbilledSensors() > unbilled.size()) {
      lines.add("... and " + (totals.unbilledSensors() - unbilled.size()) + " smaller cases.");
    }
    if (!files.isEmpty() && totals.accounts() > 0) {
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
            .map(
                entry ->
                    entry.issues()
                        ? "Run " + entry.number() + ": " + changes
                        : "Draft %d, nothing issued. approve %1$d would make %s"
                            .formatted(entry.number(), changes))
            .orElse("Nothing has changed, so nothing was issued.");
  }

  private String describe(Uncovered days) {
    ZoneId zone = run.period().zone();
    return "Not billed: no period covers %s to %s for %s."
        .formatted(
            LocalTimes.show(days.time().from(), zone),
            LocalTimes.show(days.time().to(), zone),
            days.accounts() == 1
                ? "the account " + days.example()
                : days.accounts() + " accounts, such as " + days.example());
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
