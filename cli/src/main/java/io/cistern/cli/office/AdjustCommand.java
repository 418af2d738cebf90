package io.cistern.cli.office;

import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Run;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.PeriodOptions;
import java.math.BigDecimal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "adjust", description = "Add a credit or a fee to a bill.")
public final class AdjustCommand extends DecisionCommand {
  @Parameters(paramLabel = "ACCOUNT", description = "The account's id.")
  private String account;

  @Mixin private PeriodOptions dates = new PeriodOptions();

  @Option(
      names = "--amount",
      required = true,
      paramLabel = "X",
      description = "A fee, or below 0 a credit, such as -12.50.")
  private String amount;

  @Option(
      names = "--line",
      paramLabel = "NAME",
      description = "Its name on the bill and in postings (default: credit or fee).")
  private String line = "";

  @Override
  protected ExitStatus run() {
    BigDecimal change = decimal("--amount", amount);
    BillingPeriod period = period(dates, account);
    Run entry = office().adjust(account, period, change, line, signature());
    list(
        entry,
        "the bill of %s for %s is adjusted by %s"
            .formatted(account, period, entry.totals().adjustments().toPlainString()));
    return ExitStatus.DONE;
  }
}
