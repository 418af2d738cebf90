package io.cistern.cli.files;

import io.cistern.account.AccountFiles;
import io.cistern.container.Store;
import io.cistern.ingest.ImportListener;
import io.cistern.ingest.ImportResult;
import io.cistern.ingest.records.RecordImporter;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code cistern accounts import} and {@code cistern meters import}. */
public abstract class RecordImportCommand extends FileCommand {
  /** The group {@code cistern accounts}. */
  @Command(
      name = "accounts",
      description = "Import, list, remove or erase accounts.",
      subcommands = {
        AccountsImport.class,
        AccountCommands.Listing.class,
        AccountCommands.Remove.class,
        AccountCommands.Erase.class
      })
  public static final class AccountsGroup {}

  /** The group {@code cistern meters}. */
  @Command(
      name = "meters",
      description = "Import, list or remove meters.",
      subcommands = {MetersImport.class, MeterCommands.Listing.class, MeterCommands.Remove.class})
  public static final class MetersGroup {}

  @Command(
      name = "import",
      description =
          "Import accounts. Only account_id is required; unknown columns are attributes for tariffs.")
  static final class AccountsImport extends RecordImportCommand {
    @Override
    RecordImporter<?> importer() {
      return AccountFiles.ACCOUNTS;
    }
  }

  @Command(
      name = "import",
      description =
          "Import meters: how each sensor's readings become litres, and whom it serves when.")
  static final class MetersImport extends RecordImportCommand {
    @Override
    RecordImporter<?> importer() {
      return AccountFiles.METERS;
    }
  }

  abstract RecordImporter<?> importer();

  @Override
  ImportResult importFile(
      InputFiles.Entry file, boolean oneOfMany, Optional<Store> store, ImportListener listener) {
    return importer().run(file.input(), commonOptions().build(), store, listener);
  }
}
