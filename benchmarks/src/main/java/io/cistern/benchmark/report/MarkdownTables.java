package io.cistern.benchmark.report;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Shows comparisons as three tables: beside the peers, beside a baseline, and Cistern alone. */
final class MarkdownTables {
  static final List<String> SYSTEMS =
      List.of(Measurement.CISTERN, "HBase", "Phoenix", "OpenTSDB", Measurement.DUCKDB);
  static final Set<Work> SIDE_BY_SIDE = EnumSet.range(Work.BILL, Work.FEED);

  private MarkdownTables() {}

  static String of(List<Comparison> comparisons) {
    List<List<String>> peers = new ArrayList<>();
    List<List<String>> baselines = new ArrayList<>();
    List<List<String>> alone = new ArrayList<>();
    for (Comparison line : comparisons) {
      Work work = line.work();
      String title = work.title + ", " + work.unit.label();
      String own = figure(line.of(Measurement.CISTERN));
      if (SIDE_BY_SIDE.contains(work)) {
        List<String> cells = new ArrayList<>(List.of(title, line.input()));
        SYSTEMS.forEach(system -> cells.add(figure(line.of(system))));
        cells.addAll(List.of(line.ratio(), line.verdict()));
        peers.add(cells);
      } else if (work == Work.CALL) {
        alone.add(List.of(line.input(), own));
      } else {
        String against = line.baseline().map(one -> one.system() + ": " + one.show()).orElse("");
        baselines.add(List.of(title, line.input(), own, against, line.ratio(), line.verdict()));
      }
    }
    return table(
            "Work | Data | " + String.join(" | ", SYSTEMS) + " | Against the best peer | Target",
            peers)
        + table("Work | Data | Cistern | Against | Ratio | Target", baselines)
        + table("Call | Seconds", alone);
  }

  private static String figure(Optional<Measurement> measurement) {
    return measurement.map(Measurement::show).orElse("");
  }

  private static String table(String heading, List<List<String>> rows) {
    if (rows.isEmpty()) {
      return "";
    }
    StringBuilder table = new StringBuilder("| " + heading + " |\n");
    table.append("|---".repeat(rows.get(0).size())).append("|\n");
    rows.forEach(row -> table.append("| ").append(String.join(" | ", row)).append(" |\n"));
    return table.append('\n').toString();
  }
}
