package io.cistern.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.town.TownFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A town whose bills must come out the same wherever the job runs. */
final class SmallTown {
  static final int METERS = 40;
  static final List<String> BILL =
      List.of("bill", "--period=2026-06", "--zone=UTC", "--format=csv");

  private SmallTown() {}

  /** Writes the town's files, and returns the commands that load them. */
  static List<List<String>> loadCommands(Path folder) {
    Cli.with()
        .run("generate", folder, "--meters", METERS, "--readings-per-day", 24, "--replace")
        .ok();
    TownFiles files = new TownFiles(folder);
    return List.of(
        List.of("import", files.readings().toString()),
        List.of("accounts", "import", files.accounts().toString()),
        List.of("tariff", "add", TownFiles.TARIFF_NAME, files.tariff().toString()));
  }

  static void load(Cli cli, Path folder) {
    loadCommands(folder).forEach(command -> cli.run(command.toArray()).ok());
  }

  /** Returns the bills that the local runner makes. */
  static List<String> expectedBills(Path folder) {
    Cli cli = Cli.onNewStore();
    load(cli, folder);
    List<String> bills = bills(cli.run(BILL.toArray()));
    assertThat(bills).hasSize(METERS).doesNotHaveDuplicates();
    return bills;
  }

  static List<String> bills(Outcome run) {
    return run.ok().csv().stream()
        .map(
            bill ->
                Stream.of("account_id", "status", "liters", "total")
                    .map(bill::get)
                    .toList()
                    .toString())
        .toList();
  }
}
