package io.cistern.cli.billing;

import io.cistern.billing.Bill;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.ReviewLine;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.SignatureOptions;
import io.cistern.job.billing.BillFiles;
import io.cistern.output.RecordWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "bill", description = "Bill a period, or revise what has changed in it.")
public final class BillCommand extends RunCommand {
  @Option(names = "--dry-run", description = "Show what would be billed, and issue nothing.")
  private boolean dryRun;

  @Option(names = "--draft", description = "Store the run for approve, and issue nothing yet.")
  private boolean draft;

  @Mixin private SignatureOptions signing = new SignatureOptions();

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
    if (draft && dryRun) {
      throw wrongCall(
          "Cannot use both --draft and --dry-run: a draft is stored, and a dry run is not");
    }
    BillRequest request = request().withDryRun(dryRun).signed(signing.signature());
    if (folder != null && folder.isBlank()) {
      throw wrongCall("Cannot use an empty --out");
    }
    try (BillRun run = runJob(draft ? request.asDraft() : request)) {
      String files =
          dryRun || draft ? "" : new BillFiles(store(), Optional.ofNullable(folder)).publish(run);
      RunSummary summary = new RunSummary(run, dryRun);
      try (RecordWriter records = records(draft ? ReviewLine.COLUMNS : Bill.COLUMNS)) {
        if (draft) {
          run.review()
              .forEach(
                  line -> {
                    if (!changes || line.bill().run() == Bill.NOT_ISSUED) {
                      records.write(line.values(run.committed()));
                    }
                    summary.note(line.bill());
                  });
        } else {
          list(run, records, summary);
        }
      }
      say(summary.text(files));

      return run.totals().held() > 0 ? ExitStatus.PARTIAL : ExitStatus.DONE;
    }
  }

  private void list(BillRun run, RecordWriter records, RunSummary summary) {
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
}
