package io.cistern.benchmark;

import com.google.common.collect.Lists;
import io.cistern.benchmark.report.Measurement;
import io.cistern.benchmark.report.Work;
import io.cistern.benchmark.system.Workload;
import io.cistern.town.Town;
import java.io.IOException;
import java.util.List;

/** Times {@code scripts/cistern} on an embedded store, from the start of its process to the end. */
record Commands(Bench bench) {
  private static final String QUERY = "SELECT SUM(liters) FROM READING_m1";

  void measure() throws Exception {
    bench.once(
        "embedded",
        () -> {
          Workload town = bench.workload(Town.of(100, Bench.DAYS, Bench.READINGS_PER_DAY));
          run("import", town.files().readings().toString());
        });
    // The script builds the project on its first call.
    run("--help");
    time(Work.COMMAND_HELP, "", "--help");
    time(Work.COMMAND_STOPPED, "`query`", "query", QUERY);
    run("start");
    try {
      time(Work.COMMAND_STARTED, "`query`", "query", QUERY);
    } finally {
      run("stop");
    }
  }

  private void time(Work work, String input, String... arguments) throws Exception {
    bench
        .results()
        .add(work, input, Measurement.CISTERN, bench.trials().seconds(() -> run(arguments)));
  }

  private void run(String... arguments) throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(
                Lists.asList(bench.home().resolve("scripts/cistern").toString(), arguments))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().put("CISTERN_DATA", bench.work().resolve("embedded").toString());
    Workload.check("The exit status of " + List.of(arguments), 0, command.start().waitFor());
  }
}
