package io.cistern.cli.ingest;

import java.util.List;

/** The commands of this package, in the order that the help lists them. */
public final class IngestCommands {
  public static final List<Class<?>> ALL =
      List.of(
          ImportCommand.class,
          ImportsCommand.class,
          RecordImportCommand.AccountsGroup.class,
          RecordImportCommand.MetersGroup.class,
          ExportCommand.class);

  private IngestCommands() {}
}
