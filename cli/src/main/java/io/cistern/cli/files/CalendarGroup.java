package io.cistern.cli.files;

import io.cistern.account.AccountFiles;
import io.cistern.account.UtilityCalendar;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.ingest.records.RecordImporter;
import io.cistern.output.RecordWriter;
import picocli.CommandLine.Command;

/** {@code cistern calendar}. */
@Command(
    name = "calendar",
    description = "Give the seasons, and other values of each month, for all accounts.",
    subcommands = {CalendarGroup.Import.class, CalendarGroup.ListAll.class})
public final class CalendarGroup {
  private CalendarGroup() {}

  @Command(
      name = "import",
      description = "Import a file with the column month, and others such as season or et_amount.")
  static final class Import extends RecordImportCommand {
    @Override
    RecordImporter<?> importer() {
      return AccountFiles.CALENDAR;
    }
  }

  @Command(name = "list", description = "List the values of each month.")
  static final class ListAll extends CisternCommand {
    @Override
    protected ExitStatus run() {
      UtilityCalendar calendar = UtilityCalendar.read(store(), store().now());
      try (RecordWriter records = records(calendar.columns())) {
        calendar.rows().forEach(records::write);
      }
      return ExitStatus.DONE;
    }
  }
}
