package io.cistern.cli.analysis;

import io.cistern.aggregate.Windows;
import io.cistern.analysis.Analysis;
import io.cistern.analysis.LeakRule;
import io.cistern.analysis.Survey;
import io.cistern.cli.frame.ExitStatus;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reports continuous flow. */
@Command(
    name = "leaks",
    description = "Find meters through which water flowed in every hour for days.")
public final class LeaksCommand extends AnalysisCommand {
  @Option(names = "--hours", paramLabel = "N", description = "For how many hours (default: 48).")
  private @Nullable Integer hours;

  @Option(
      names = "--min-flow",
      paramLabel = "LITRES",
      description = "The least flow in each hour (default: any).")
  private @Nullable Double minFlow;

  @Override
  protected ExitStatus run() throws IOException {
    Survey survey = survey();
    LeakRule set = LeakRule.of(store().settings());
    LeakRule rule =
        new LeakRule(
            hours != null ? hours : set.hours(), minFlow != null ? minFlow : set.minFlow());
    report(
        new Analysis(Analysis.Kind.LEAKS, survey, Windows.Unit.HOUR, Survey.PRESSURE, rule),
        List.of(),
        "Sensors that could not be checked");
    return ExitStatus.DONE;
  }
}
