package io.cistern.cli.upkeep;

import io.cistern.CisternException;
import io.cistern.backup.Backup;
import io.cistern.backup.Manifest;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Copy the store, with its history, to a folder.")
public final class BackupCommand extends CisternCommand {
  @Parameters(
      paramLabel = "FOLDER",
      description = "A new local folder, or a URI such as hdfs://...")
  String folder;

  @Override
  protected ExitStatus run() {
    location()
        .dataFolder()
        .filter(data -> !data.exists())
        .ifPresent(
            data -> {
              throw new CisternException("Cannot back up " + data.path() + ": it holds no store");
            });
    Manifest backup = Backup.take(store(), folder);
    say(
        "Backed up "
            + backup.tables().size()
            + " tables to "
            + folder
            + ", as of "
            + backup.taken()
            + ".");
    return ExitStatus.DONE;
  }
}
