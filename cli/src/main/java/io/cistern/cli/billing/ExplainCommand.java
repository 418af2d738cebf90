package io.cistern.cli.billing;

import io.cistern.CisternException;
import io.cistern.billing.Bill;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.presentation.Explanation;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.frame.PeriodOptions;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import io.cistern.output.TerminalText;
import io.cistern.usage.Flag;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Follow one bill from reads to cents, and recalculate it.")
public final class ExplainCommand extends CisternCommand {
  @Parameters(paramLabel = "ACCOUNT", description = "Its latest period, unless one is named.")
  private String account = "";

  @Mixin private PeriodOptions dates = new PeriodOptions();

  @Option(names = "--revision", paramLabel = "N", description = "An earlier revision.")
  private @Nullable Integer revision;

  @Option(names = "--readings", description = "List every raw reading, with what became of it.")
  private boolean readings;

  @Override
  protected ExitStatus run() {
    Bill bill = BillChoice.find(new Bills(store()), account, dates, revision);
    Explanation explanation = Explanation.of(store(), bill);
    if (readings) {
      listReadings(explanation);
    } else if (format() == Format.TABLE) {
      out().print(TerminalText.lines(explanation.text()));
    } else {
      try (RecordWriter records = records("topic", "detail", "liters", "amount")) {
        for (Explanation.Step step : explanation.steps()) {
          records.row(
              step.topic(),
              step.detail().strip(),
              step.liters().orElse(null),
              step.amount().orElse(null));
        }
      }
    }
    if (!explanation.recalculatedTotal().equals(bill.total())) {
      throw new CisternException(
          "Cannot reach the bill's total again: its tariff is not as it was");
    }
    return ExitStatus.DONE;
  }

  private void listReadings(Explanation explanation) {
    ZoneId zone = explanation.bill().period().zone();
    try (RecordWriter records = records("sensor_id", "time", "raw", "corrected", "flag")) {
      explanation
          .readings()
          .forEach(
              reading ->
                  records.row(
                      reading.sensorId(),
                      reading.time().atZone(zone),
                      reading.raw(),
                      reading.corrected().isPresent() ? reading.corrected().getAsDouble() : null,
                      reading.flag().map(Flag.Kind::label).orElse(null)));
    }
  }
}
