package io.cistern.cli.upkeep;

import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.Progress;
import io.cistern.job.billing.BillFiles;
import io.cistern.job.verify.VerifyJob;
import io.cistern.output.RecordWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Check catalog, readings, indexes and bills against each other.")
public final class VerifyCommand extends CisternCommand {

  @Option(
      names = "--repair",
      description = "Writes missing index entries and Avro files again. Data is never changed.")
  private boolean repair;

  @Option(
      names = "--bills",
      paramLabel = "FOLDER",
      description = "Where the Avro files are, if 'bill' was given --out.")
  private @Nullable String billsFolder;

  private long repaired;
  private long unrepaired;

  @Override
  protected ExitStatus run() {
    VerifyJob.Summary checked;
    try (RecordWriter out = records("subject", "problem", "repaired");
        Progress progress = progress("Verifying")) {
      checked =
          VerifyJob.run(
              store(),
              new BillFiles(store(), Optional.ofNullable(billsFolder)),
              repair,
              finding -> {
                out.row(finding.subject(), finding.problem(), finding.repaired());
                repaired += finding.repaired() ? 1 : 0;
                unrepaired += finding.repaired() ? 0 : 1;
              },
              progress::setShare);
    }
    say(
        "Checked %d containers, %d stored rows and %d bills. %s."
            .formatted(
                checked.containers(),
                checked.rows(),
                checked.bills(),
                repaired + unrepaired == 0
                    ? "Nothing is wrong"
                    : "Problems repaired: " + repaired + "; left: " + unrepaired));
    return unrepaired > 0 ? ExitStatus.PARTIAL : ExitStatus.DONE;
  }
}
