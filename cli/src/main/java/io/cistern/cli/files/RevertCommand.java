package io.cistern.cli.files;

import io.cistern.billing.Bill;
import io.cistern.billing.office.ImportReverts;
import io.cistern.billing.office.RevertedImport;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.SignatureOptions;
import io.cistern.output.RecordWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code cistern imports revert}. */
@Command(
    name = "revert",
    description = "Take an import's readings back, and list the bills that they touch.")
final class RevertCommand extends CisternCommand {
  @Parameters(paramLabel = "ID", description = "The import_id, from imports.")
  private String id = "";

  @Mixin private SignatureOptions signing = new SignatureOptions();

  @Override
  protected ExitStatus run() {
    RevertedImport reverted = new ImportReverts(store()).revert(id, signing.signature());
    try (RecordWriter records = records(Bill.COLUMNS)) {
      reverted.bills().forEach(bill -> records.write(bill.values()));
    }
    say(
        "Import %s is reverted. Sensors: %d. Readings: %d taken back, %d left to later writes."
            .formatted(id, reverted.sensors(), reverted.taken(), reverted.left()));
    if (!reverted.bills().isEmpty()) {
      say(
          "Bills touched: %d. They stand until you bill their periods again."
              .formatted(reverted.bills().size()));
    }
    reverted.notes().forEach(this::say);
    return ExitStatus.DONE;
  }
}
