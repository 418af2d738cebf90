package io.cistern.benchmark;

import io.cistern.TimeRange;
import io.cistern.benchmark.report.Measurement;
import io.cistern.benchmark.report.Work;
import io.cistern.benchmark.system.CisternStore;
import io.cistern.benchmark.system.DuckDb;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Store;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the size of public data sets in Cistern with that of the same rows as Parquet. */
final class RealFiles {
  private static final String PARQUET = "Parquet with zstd";

  /** Each file below the folder of real data, with the options that import it. */
  private static final List<List<String>> FILES =
      List.of(
          List.of(
              "water/alicante/readings.csv",
              "--sensor-column=user key",
              "--time-column=datetime",
              "--zone=Europe/Madrid"),
          List.of("water/ampds-house.csv", "--sensor=ampds", "--time-column=unix_ts"),
          List.of("water/district-inflows.xlsx", "--sensor=districts", "--zone=Europe/Rome"),
          List.of("water/ciws-pulses.csv", "--sensor=ciws", "--zone=-07:00", "--date-order=ymd"),
          List.of("water/homewizard.csv", "--sensor=homewizard", "--zone=Europe/Amsterdam"),
          List.of("water/weusedto-washing-machine.csv", "--sensor=washer"),
          List.of("toa5/TOA5_6843.ts_Above_2012_06_07_1245.dat", "--sensor=flux", "--zone=UTC"),
          List.of("toa5/PNNL_13_WaterLevel600_20210617000004.dat", "--sensor=well", "--zone=UTC"),
          List.of(
              "compression/ambient_temperature_system_failure.csv",
              "--sensor=ambient",
              "--zone=UTC"),
          List.of(
              "compression/machine_temperature_system_failure.csv",
              "--sensor=machine",
              "--zone=UTC"));

  private RealFiles() {}

  /** A file's size in Cistern is what it adds to the HFiles of one compacted store. */
  static void measure(Bench bench) throws Exception {
    if (bench.realData().isEmpty()) {
      System.out.println("Skipped the real files: pass --real-data");
      return;
    }
    try (CisternStore own = bench.cistern("real", bench.workload());
        DuckDb duck = new DuckDb(bench.work().resolve("real.duckdb"))) {
      own.reset(List.of());
      Set<String> known = new HashSet<>();
      long stored = 0;
      long allParquet = 0;
      for (List<String> call : FILES) {
        Path file = bench.realData().get().resolve(call.get(0));
        Stream<String> options = call.stream().skip(1);
        own.run(
            Stream.concat(Stream.of("import", file.toString()), options).toArray(String[]::new));
        own.run("pack");
        own.compact();
        List<ContainerInfo> added =
            own.store()
                .containers()
                .list("READING_")
                .filter(info -> known.add(info.name()))
                .toList();
        Path csv = bench.scratch().resolve("real.csv");
        export(own.store(), added, csv);
        long parquet = duck.parquetBytes(csv, bench.scratch().resolve("real.parquet"));
        report(bench, call.get(0), own.bytesOnDisk() - stored, parquet);
        stored = own.bytesOnDisk();
        allParquet += parquet;
      }
      report(bench, "all of them", stored, allParquet);
    }
  }

  private static void report(Bench bench, String name, long own, long parquet) throws IOException {
    bench.results().add(Work.REAL_FILE, name, Measurement.CISTERN, List.of((double) own));
    bench.results().add(Work.REAL_FILE, name, PARQUET, List.of((double) parquet));
  }

  private static void export(Store store, List<ContainerInfo> series, Path csv) throws IOException {
    List<String> columns = new ArrayList<>(List.of("container"));
    series.get(0).schema().columns().forEach(column -> columns.add(column.name()));
    try (Writer text = Files.newBufferedWriter(csv);
        RecordWriter out = RecordWriter.open(Format.CSV, columns, text)) {
      for (ContainerInfo one : series) {
        store
            .timeSeries(one.name())
            .scan(TimeRange.ALL)
            .forEach(
                row -> {
                  List<@Nullable Object> values = new ArrayList<>(List.of(one.name()));
                  values.addAll(row.values());
                  out.write(values);
                });
      }
    }
  }
}
