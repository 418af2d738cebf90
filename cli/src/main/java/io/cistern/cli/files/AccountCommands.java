package io.cistern.cli.files;

import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.billing.office.Erased;
import io.cistern.billing.office.Erasure;
import io.cistern.billing.office.Removals;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.SignatureOptions;
import io.cistern.container.KeyRange;
import io.cistern.output.RecordWriter;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands of {@code cistern accounts}, besides {@code import}. */
final class AccountCommands {
  private AccountCommands() {}

  @Command(name = "list", description = "List the accounts.")
  static final class Listing extends CisternCommand {
    @Override
    protected ExitStatus run() {
      Accounts accounts = new Accounts(store());
      try (RecordWriter records =
          records(Stream.concat(Account.COLUMNS.stream(), Stream.of("attributes")).toList())) {
        accounts
            .scan(KeyRange.ALL)
            .forEach(
                one ->
                    records.row(
                        one.id(),
                        one.name(),
                        one.address(),
                        one.email(),
                        String.join(" ", one.sensorIds()),
                        one.tariff(),
                        one.rateClass(),
                        one.attributes()));
      }
      return ExitStatus.DONE;
    }
  }

  @Command(name = "remove", description = "Remove an account. Its history and its bills stay.")
  static final class Remove extends CisternCommand {
    @Parameters(paramLabel = "ID", description = "The account_id.")
    private String id = "";

    @Override
    protected ExitStatus run() {
      new Removals(store()).removeAccount(id);
      say("Removed the account " + id + ". Its history and its bills stay.");
      return ExitStatus.DONE;
    }
  }

  @Command(
      name = "erase",
      description =
          "Remove a person's details from every version and bill, for good. The amounts stay.")
  static final class Erase extends CisternCommand {
    @Parameters(paramLabel = "ID", description = "The account_id.")
    private String id = "";

    @Option(names = "--yes", description = "Confirms it, since it cannot be undone.")
    private boolean confirmed;

    @Mixin private SignatureOptions signing = new SignatureOptions();

    @Override
    protected ExitStatus run() {
      if (!confirmed) {
        throw wrongCall("Cannot erase " + id + " without --yes: it cannot be undone");
      }
      Erased done = new Erasure(store()).erase(id, signing.signature());
      say(
          "Run %d: the name, address and e-mail of %s are erased. Versions of the account: %d. Stored bills: %d."
              .formatted(done.entry(), id, done.versions(), done.bills()));
      if (!done.erased().isEmpty()) {
        say("Attributes erased: " + String.join(", ", done.erased()) + ".");
      }
      if (!done.kept().isEmpty()) {
        say("Attributes kept for its prices: " + String.join(", ", done.kept()) + ".");
      }
      say("These may still hold the details:");
      done.elsewhere().forEach(place -> say("- " + place));
      return ExitStatus.DONE;
    }
  }
}
