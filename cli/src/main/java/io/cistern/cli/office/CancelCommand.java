package io.cistern.cli.office;

import io.cistern.billing.Run;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.PeriodOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "cancel", description = "Reverse a bill or a whole run, and free its period.")
public final class CancelCommand extends DecisionCommand {
  @Option(names = "--run", paramLabel = "N", description = "Take back all that this run did.")
  private @Nullable Long run;

  @Option(names = "--account", paramLabel = "ID", description = "Reverse this account's bill.")
  private @Nullable String account;

  @Mixin private PeriodOptions dates = new PeriodOptions();

  @Override
  protected ExitStatus run() {
    Run entry;
    if (run != null && account == null && !dates.isGiven()) {
      entry = office().cancel(run, signature());
    } else if (run == null && account != null) {
      entry = office().cancel(account, period(dates, account), signature());
    } else {
      throw wrongCall("Cannot tell what to cancel: pass either --run N, or --account and --period");
    }
    list(
        entry,
        "%d reversed or restored, which changes what is owed by %s"
            .formatted(entry.totals().revised(), entry.totals().adjustments().toPlainString()));
    return ExitStatus.DONE;
  }
}
