package io.cistern.benchmark;

import io.cistern.benchmark.report.Measurement;
import io.cistern.benchmark.report.Work;
import io.cistern.benchmark.system.CisternStore;
import io.cistern.benchmark.system.Workload;
import io.cistern.hbase.HBaseStorage;
import io.cistern.internal.series.SeriesTable;
import io.cistern.town.Town;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableSnapshotScanner;

/**
 * What billing from a snapshot could gain. It would replace only the scan of the readings, so that
 * scan is timed both ways: alone, and for its effect on live reads.
 */
record SnapshotScans(Bench bench, Workload town, CisternStore own, HBaseStorage storage) {
  private static final String SNAPSHOT = "benchmark";

  static void measure(Bench bench) throws Exception {
    Workload town = bench.workload();
    try (Subject subject = new Subject(bench, Product.CISTERN, town);
        CisternStore own = bench.cistern(town.name(), town)) {
      subject.compacted().months();
      SnapshotScans scans =
          new SnapshotScans(bench, town, own, own.store().unwrap(HBaseStorage.class));
      scans.time("from a snapshot", scans::fromSnapshot);
      scans.time(Measurement.CISTERN, scans::fromServers);
    }
  }

  private void time(String system, Trials.Step scan) throws Exception {
    bench.results().add(Work.SNAPSHOT_SCAN, town.label(), system, bench.trials().seconds(scan));
    List<Double> latencies = new ArrayList<>();
    for (int run = 0; run <= bench.trials().warmRuns(); run++) {
      latencies.add(slowestReadDuring(scan));
    }
    bench.results().add(Work.SNAPSHOT_LIVE, town.label(), system, latencies);
  }

  private double slowestReadDuring(Trials.Step scan) throws Exception {
    FutureTask<Double> scanning = new FutureTask<>(() -> Trials.time(scan));
    new Thread(scanning).start();
    Random random = new Random(1);
    List<Double> millis = new ArrayList<>();
    do {
      String sensor = Town.sensorId(random.nextInt(town.town().meters()));
      millis.add(1000 * Trials.time(() -> own.read(sensor)));
    } while (!scanning.isDone());
    scanning.get();
    return Collections.max(millis);
  }

  private void fromServers() throws IOException {
    try (Table table = storage.connection().getTable(series())) {
      drain(table.getScanner(readings()));
    }
  }

  private void fromSnapshot() throws IOException {
    try (Admin admin = storage.connection().getAdmin()) {
      admin.snapshot(SNAPSHOT, series());
      try {
        drain(
            new TableSnapshotScanner(
                storage.configuration(), new Path("/restored"), SNAPSHOT, readings()));
      } finally {
        admin.deleteSnapshot(SNAPSHOT);
      }
    }
  }

  private void drain(ResultScanner scanner) throws IOException {
    try (scanner) {
      long rows = 0;
      for (Result row = scanner.next(); row != null; row = scanner.next()) {
        rows++;
      }
      Workload.check("The count of rows", town.town().meters(), rows);
    }
  }

  private TableName series() {
    return storage.tableName(SeriesTable.NAME);
  }

  private static Scan readings() {
    return new Scan().addFamily(SeriesTable.READINGS.getBytes(StandardCharsets.UTF_8));
  }
}
