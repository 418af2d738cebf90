package io.cistern.cli.office;

import io.cistern.billing.BillingPeriod;
import io.cistern.billing.balance.District;
import io.cistern.billing.balance.WaterBalance;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.PeriodOptions;
import io.cistern.output.RecordWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "balance", description = "Compare the water supplied and billed in each district.")
public final class BalanceCommand extends CisternCommand {
  @Mixin private PeriodOptions dates = new PeriodOptions();

  @Option(
      names = "--per",
      required = true,
      paramLabel = "ATTRIBUTE",
      description = "The accounts' column that names their district.")
  private String per = "";

  @Override
  protected ExitStatus run() {
    BillingPeriod period = dates.period(this::zone);
    List<District> districts = WaterBalance.of(store(), period, per);
    try (RecordWriter records = records(District.columns(per))) {
      districts.forEach(district -> records.write(district.values()));
    }
    long incomplete =
        districts.stream()
            .filter(district -> district.status() == District.Status.INCOMPLETE)
            .count();
    if (incomplete > 0) {
      say("Districts whose loss cannot be told, for the reason in the note: " + incomplete);
    }
    return incomplete == 0 ? ExitStatus.DONE : ExitStatus.PARTIAL;
  }
}
