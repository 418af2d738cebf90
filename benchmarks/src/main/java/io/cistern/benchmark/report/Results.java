package io.cistern.benchmark.report;

import io.cistern.internal.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The measurements in a folder. Each is saved as it is made, and replaces an earlier one. */
public record Results(Path folder) {
  public void add(Work work, String input, String system, List<Double> runs) throws IOException {
    Measurement measurement = new Measurement(work, input, system, runs);
    Files.writeString(
        journal(),
        Json.MAPPER.writeValueAsString(measurement) + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    System.out.printf(
        "%s, %s, %s: %s %s%n", work.title, input, system, measurement.show(), work.unit.label());
  }

  /** Writes {@code results.md}, {@code .json} and {@code .svg}, and returns the tables. */
  public String publish() throws IOException {
    List<Comparison> comparisons = comparisons();
    String tables = MarkdownTables.of(comparisons);
    Files.writeString(folder.resolve("results.md"), tables);
    Files.writeString(folder.resolve("results.svg"), Chart.of(comparisons));
    Files.writeString(
        folder.resolve("results.json"),
        comparisons.stream().map(Results::json).collect(Collectors.joining(",\n", "[\n", "\n]\n")));
    return tables;
  }

  private List<Comparison> comparisons() throws IOException {
    Map<Work, Map<String, Map<String, Measurement>>> latest = new EnumMap<>(Work.class);
    for (String line :
        Files.exists(journal()) ? Files.readAllLines(journal()) : List.<String>of()) {
      Measurement one = Json.MAPPER.readValue(line, Measurement.class);
      latest
          .computeIfAbsent(one.work(), work -> new LinkedHashMap<>())
          .computeIfAbsent(one.input(), input -> new LinkedHashMap<>())
          .put(one.system(), one);
    }
    List<Comparison> all = new ArrayList<>();
    latest.forEach(
        (work, inputs) ->
            inputs.forEach(
                (input, systems) ->
                    all.add(new Comparison(work, input, List.copyOf(systems.values())))));
    return all;
  }

  private static String json(Comparison comparison) {
    com.fasterxml.jackson.databind.node.ObjectNode line = Json.MAPPER.createObjectNode();
    line.put("work", comparison.work().name().toLowerCase(Locale.ROOT))
        .put("input", comparison.input())
        .put("unit", comparison.work().unit.label())
        .put("target", comparison.work().target());
    comparison.advantage().ifPresent(times -> line.put("advantage", times));
    comparison.met().ifPresent(met -> line.put("met", met));
    for (Measurement one : comparison.measurements()) {
      line.withObjectProperty("systems")
          .putObject(one.system())
          .put("median", one.median())
          .set("runs", Json.MAPPER.valueToTree(one.runs()));
    }
    return line.toString();
  }

  private Path journal() {
    return folder.resolve("measurements.jsonl");
  }
}
