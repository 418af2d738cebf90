package io.cistern.cli.ingest;

import io.cistern.container.Store;
import io.cistern.ingest.ImportListener;
import io.cistern.ingest.ImportResult;
import io.cistern.ingest.RecordImporter;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code cistern accounts import} and {@code cistern meters import}. */
abstract class RecordImportCommand extends FileCommand {
  /** The group {@code cistern accounts}. */
  @Command(name = "accounts", description = "Import accounts.", subcommands = AccountsImport.class)
  static final class AccountsGroup {}

  /** The group {@code cistern meters}. */
  @Command(name = "meters", description = "Import meters.", subcommands = MetersImport.class)
  static final class MetersGroup {}

  @Command(
      name = "import",
      description =
          "Import accounts. Only account_id is required; unknown columns are attributes for tariffs.")
  static final class AccountsImport extends RecordImportCommand {
    @Override
    RecordImporter<?> importer() {
      return RecordImporter.ACCOUNTS;
    }
  }

  @Command(
      name = "import",
      description =
          "Import meters: how each sensor's readings become litres, and whom it serves when.")
  static final class MetersImport extends RecordImportCommand {
    @Override
    RecordImporter<?> importer() {
      return RecordImporter.METERS;
    }
  }

  abstract RecordImporter<?> importer();

  @Override
  ImportResult importFile(
      InputFiles.Entry file, boolean oneOfMany, Optional<Store> store, ImportListener listener) {
    return importer().run(file.input(), commonOptions().build(), store, listener);
  }
}
