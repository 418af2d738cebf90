package io.cistern.cli.billing;

import io.cistern.billing.Bill;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.job.billing.BillFiles;
import io.cistern.output.RecordWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "bill", description = "Bill a period, or revise what has changed in it.")
public final class BillCommand extends RunCommand {
  @Option(names = "--dry-run", description = "Show what would be billed, and issue nothing.")
  private boolean dryRun;

  @Option(
      names = "--out",
      paramLabel = "FOLDER",
      description = "Where the Avro files go. On a cluster, a path of its file system or a URI.")
  private @Nullable String folder;

  @Option(
      names = "--changes",
      description = "List only what this run issues, revises or newly holds.")
  private boolean changes;

  @Override
  protected ExitStatus run() {
    BillRequest request = request().withDryRun(dryRun);
    if (folder != null && folder.isBlank()) {
      throw wrongCall("Cannot use an empty --out");
    }
    try (BillRun run = runJob(request)) {
      String files = dryRun ? "" : new BillFiles(store(), Optional.ofNullable(folder)).publish(run);
      RunSummary summary = new RunSummary(run, dryRun);
      try (RecordWriter records = records(Bill.COLUMNS)) {
        if (changes) {
          run.made().forEach(bill -> records.write(bill.values()));
        }
        run.bills()
            .forEach(
                bill -> {
                  if (!changes) {
                    records.write(bill.values());
                  }
                  summary.note(bill);
                });
      }
      say(summary.text(files));

      return run.totals().held() > 0 ? ExitStatus.PARTIAL : ExitStatus.DONE;
    }
  }
}
