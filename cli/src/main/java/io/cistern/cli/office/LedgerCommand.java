package io.cistern.cli.office;

import io.cistern.billing.Run;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.office.BillingOffice;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.output.RecordWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "ledger",
    description = "List every run, draft and decision, with who, when and why.")
public final class LedgerCommand extends CisternCommand {
  @Option(names = "--drafts", description = "Only the drafts that wait for approval.")
  private boolean drafts;

  @Override
  protected ExitStatus run() {
    List<Run> entries =
        drafts ? new BillingOffice(store()).openDrafts() : new Bills(store()).entriesAfter(0);
    try (RecordWriter records = records(Run.COLUMNS)) {
      entries.forEach(entry -> records.write(entry.values()));
    }
    return ExitStatus.DONE;
  }
}
