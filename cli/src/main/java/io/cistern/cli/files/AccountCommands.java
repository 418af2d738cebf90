package io.cistern.cli.files;

import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.billing.office.Removals;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.container.KeyRange;
import io.cistern.output.RecordWriter;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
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
}
