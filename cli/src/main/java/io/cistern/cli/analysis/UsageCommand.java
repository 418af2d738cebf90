package io.cistern.cli.analysis;

import io.cistern.NotFoundException;
import io.cistern.Settings;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.aggregate.Windows;
import io.cistern.analysis.Analysis;
import io.cistern.analysis.LeakRule;
import io.cistern.analysis.Survey;
import io.cistern.cli.frame.ExitStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reports validated litres and pressure. */
@Command(name = "usage", description = "Report litres and pressure by hour, day or month.")
public final class UsageCommand extends AnalysisCommand {
  /** Whose usage a row shows. */
  enum Per {
    SENSOR,
    ACCOUNT,
    CLASS
  }

  @Option(
      names = "--by",
      paramLabel = "WINDOW",
      description = "hour, day (the default), week, month or year.")
  private Windows.Unit unit = Windows.Unit.DAY;

  @Option(
      names = "--per",
      paramLabel = "WHOM",
      description = "sensor (the default), account or class.")
  private @Nullable Per per;

  @Option(
      names = "--account",
      paramLabel = "ID",
      description = "Only this account; may be repeated.")
  private List<String> accountIds = new ArrayList<>();

  @Option(names = "--pressure", paramLabel = "COLUMN", description = "The pressure (default: psi).")
  private String pressureColumn = Survey.PRESSURE;

  @Override
  protected ExitStatus run() throws IOException {
    Per whom = per != null ? per : accountIds.isEmpty() ? Per.SENSOR : Per.ACCOUNT;
    if ((!sensors.isEmpty() && whom != Per.SENSOR)
        || (!accountIds.isEmpty() && whom != Per.ACCOUNT)) {
      throw wrongCall(
          "Cannot mix these: --sensor goes with --per sensor, and --account with --per account");
    }
    Survey survey = survey();
    List<Account> accounts =
        accountIds.isEmpty()
            ? List.of()
            : new Accounts(store()).asOf(survey.asOf()).getAll(accountIds);
    for (String id : accountIds) {
      if (accounts.stream().noneMatch(account -> account.id().equals(id))) {
        throw new NotFoundException("Cannot find the account " + id);
      }
    }
    report(
        new Analysis(
            Analysis.Kind.valueOf(whom.name()),
            survey,
            unit,
            pressureColumn,
            LeakRule.of(Settings.NONE)),
        accounts,
        "Meters that would hold a bill, and whose litres may be incomplete");
    return ExitStatus.DONE;
  }
}
