package io.cistern.cli.upkeep;

import io.cistern.backup.Manifest;
import io.cistern.backup.Restore;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.job.billing.BillFiles;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Fill an empty store from a backup.")
public final class RestoreCommand extends CisternCommand {
  @Parameters(paramLabel = "FOLDER", description = "What 'backup' wrote.")
  String folder;

  @Override
  protected ExitStatus run() {
    Manifest backup = Restore.into(store(), folder);
    say("Restored " + backup.tables().size() + " tables, as of " + backup.taken() + ".");
    // A backup leaves out the bills' Avro files, since the bills are all that they hold.
    new BillFiles(open(location()), Optional.empty()).missing(/* repair= */ true);
    return ExitStatus.DONE;
  }
}
