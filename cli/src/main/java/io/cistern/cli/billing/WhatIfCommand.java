package io.cistern.cli.billing;

import com.google.common.base.Strings;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.Comparison;
import io.cistern.billing.presentation.WhatIf;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.output.RecordWriter;
import io.cistern.tariff.Tariff;
import io.cistern.tariff.Tariffs;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "what-if",
    description = "Price a period under a proposed tariff, and issue nothing.")
public final class WhatIfCommand extends RunCommand {
  @Parameters(paramLabel = "FILE", description = "The proposed tariff, as OWRS.")
  private Path file = Path.of("");

  @Option(names = "--replaces", paramLabel = "NAME", description = "Only this tariff's accounts.")
  private String replaces = "";

  @Option(names = "--by-account", description = "List who pays more or less, not the revenue.")
  private boolean byAccount;

  @Override
  protected ExitStatus run() {
    Tariff tariff = Tariff.read(file);
    tariff.check();
    BillRequest request =
        request().comparing(new BillRequest.Proposal(tariff.text(), replaces.strip()));
    if (!replaces.isBlank() && new Tariffs(store()).versions(replaces.strip()).isEmpty()) {
      throw new NotFoundException("Cannot find the tariff " + replaces);
    }
    try (BillRun run = runJob(request)) {
      WhatIf whatIf = new WhatIf(run.comparisons());
      if (byAccount) {
        listAccounts(run.comparisons());
      } else {
        listRevenue(whatIf);
      }
      say(
          "%s: revenue %s would be %s. %s accounts pay more, %s less, %s the same. Nothing was issued."
              .formatted(
                  run.period(),
                  whatIf.current().toPlainString(),
                  whatIf.proposed().toPlainString(),
                  whatIf.payingMore(),
                  whatIf.payingLess(),
                  whatIf.payingTheSame()));
      long held = run.totals().held();
      if (held + whatIf.unpriced() == 0) {
        return ExitStatus.DONE;
      }
      say(
          "Left out: %s held, and %s that the proposal cannot price (--by-account says why)."
              .formatted(held, whatIf.unpriced()));
      return ExitStatus.PARTIAL;
    }
  }

  private void listRevenue(WhatIf whatIf) {
    try (RecordWriter records =
        records(
            "class",
            "charge",
            "tier",
            "current_liters",
            "proposed_liters",
            "current",
            "proposed",
            "change")) {
      for (WhatIf.Revenue line : whatIf.revenue()) {
        boolean metered = line.tier() > 0 || line.charge().equals(WhatIf.TOTAL);
        records.row(
            line.rateClass(),
            line.charge(),
            line.tier() > 0 ? line.tier() : null,
            metered ? line.currentLiters() : null,
            metered ? line.proposedLiters() : null,
            line.current(),
            line.proposed(),
            line.proposed().subtract(line.current()));
      }
    }
  }

  private void listAccounts(Cursor<Comparison> comparisons) {
    try (RecordWriter records =
        records("account_id", "class", "liters", "current", "proposed", "change", "reason")) {
      comparisons.forEach(
          one ->
              records.row(
                  one.accountId(),
                  one.rateClass(),
                  one.liters(),
                  one.current(),
                  one.proposed().orElse(null),
                  one.proposed().map(total -> total.subtract(one.current())).orElse(null),
                  Strings.emptyToNull(one.reason())));
    }
  }
}
