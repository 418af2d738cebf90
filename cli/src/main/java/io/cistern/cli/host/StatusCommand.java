package io.cistern.cli.host;

import io.cistern.cli.CisternCommand;
import io.cistern.cli.ExitStatus;
import io.cistern.hbase.HBaseStorage;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.output.RecordWriter;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(name = "status", description = "Shows whether the store runs, and what it holds.")
final class StatusCommand extends CisternCommand {
  @Override
  protected ExitStatus run() {
    Optional<DataFolder> folder = location().dataFolder();
    try (RecordWriter out = records("item", "value")) {
      if (folder.isPresent()) {
        Optional<DataFolder.Host> host = folder.get().host();
        out.row("folder", folder.get().path());
        out.row("state", host.isPresent() ? "running" : "stopped");
        host.ifPresent(running -> out.row("process", running.endpoint().pid()));
      } else {
        out.row("namespace", HBaseStorage.of(store()).namespace());
        out.row("state", "running");
      }
    }
    return ExitStatus.DONE;
  }
}
