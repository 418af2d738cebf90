package io.cistern.cli.office;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.office.MonthEnd;
import io.cistern.billing.office.Standing;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.PeriodOptions;
import io.cistern.output.RecordWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "month-end",
    description = "Sum a month up over all cycles, and list the days not billed.")
public final class MonthEndCommand extends CisternCommand {
  @Mixin private PeriodOptions dates = new PeriodOptions();

  private final Multiset<String> daysByReason = TreeMultiset.create();

  @Override
  protected ExitStatus run() {
    BillingPeriod days = dates.period(this::zone);
    MonthEnd report = new MonthEnd(store(), days);
    try (RecordWriter records = records(MonthEnd.Gap.COLUMNS)) {
      report
          .gaps()
          .forEach(
              gap -> {
                records.write(gap.values());
                daysByReason.add(gap.reason(), Math.toIntExact(gap.days()));
              });
    }
    for (Standing one : report.periods()) {
      say(
          "%s in %s: %d billed, %d estimated, %d held; total %s."
              .formatted(
                  one.period(),
                  one.period().zone(),
                  one.billed(),
                  one.estimated(),
                  one.held(),
                  one.total().toPlainString()));
    }
    daysByReason.forEachEntry(
        (reason, count) -> say("Days without a bill, %s: %d.".formatted(reason, count)));
    if (daysByReason.isEmpty()) {
      say("Every day of service in " + days + " has been billed.");
    }
    return daysByReason.isEmpty() ? ExitStatus.DONE : ExitStatus.PARTIAL;
  }
}
