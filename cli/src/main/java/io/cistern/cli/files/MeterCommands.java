package io.cistern.cli.files;

import io.cistern.account.Meter;
import io.cistern.account.Meters;
import io.cistern.billing.office.Removals;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.output.RecordWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands of {@code cistern meters}, besides {@code import}. */
final class MeterCommands {
  private MeterCommands() {}

  @Command(name = "list", description = "List the meters, with a row for each link.")
  static final class Listing extends CisternCommand {
    @Override
    protected ExitStatus run() {
      Meters meters = new Meters(store());
      try (RecordWriter records = records(Meter.COLUMNS)) {
        meters
            .scan()
            .forEach(
                meter -> records.write(Meter.COLUMNS.stream().map(meter.fields()::get).toList()));
      }
      return ExitStatus.DONE;
    }
  }

  @Command(
      name = "remove",
      description = "Remove a sensor's meter settings and links. Its readings stay.")
  static final class Remove extends CisternCommand {
    @Parameters(paramLabel = "SENSOR", description = "The sensor_id.")
    private String id = "";

    @Override
    protected ExitStatus run() {
      new Removals(store()).removeMeter(id);
      say("Removed the meter " + id + " and its links. Its readings stay.");
      return ExitStatus.DONE;
    }
  }
}
