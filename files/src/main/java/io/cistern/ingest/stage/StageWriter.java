package io.cistern.ingest.stage;

import io.cistern.container.Column;
import io.cistern.container.SeriesLoader;
import io.cistern.container.SeriesWrite;
import io.cistern.ingest.Destination;
import io.cistern.ingest.ImportOptions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Writes a {@link Stage} to a loader. Each thread takes partitions until it has enough for a round
 * of requests, so a sensor is normally written once, with all its rows, however the file was
 * ordered.
 */
public final class StageWriter {
  /** Rows are sent to the store once they take up at least this many 8-byte words. */
  private static final long ROUND_WORDS = 1 << 20;

  private static final int STAGED_BYTES_PER_WORD = 5;

  /** Threads beyond those that parse, which keep the cores busy while others wait for the store. */
  private static final int WAITING_THREADS = 2;

  private final int threads;
  private final Stage stage;
  private final Destination destination;
  private final ImportOptions options;
  private final String timeName;
  private final ImportReport report;
  private final AtomicInteger nextPartition = new AtomicInteger();
  private final Workers workers = new Workers();

  public StageWriter(
      Stage stage,
      Destination destination,
      ImportOptions options,
      String timeName,
      ImportReport report) {
    this.threads = options.threads() == 1 ? 1 : options.threads() + WAITING_THREADS;
    this.stage = stage;
    this.destination = destination;
    this.options = options;
    this.timeName = timeName;
    this.report = report;
  }

  public void write() throws IOException {
    workers.run(stage.size() < ROUND_WORDS ? 1 : threads, this::writePartitions);
  }

  private void writePartitions() {
    long budget = budget(threads);
    List<Column> columns = stage.columns().all();
    SchemaFitter fitter =
        new SchemaFitter(destination.sensors(), timeName, report::reject, report::note);
    int usualRows = 0;
    while (nextPartition.get() < Stage.PARTITIONS && !workers.isStopped()) {
      SensorGrouper grouper = new SensorGrouper(columns, options.zone());
      long round = Math.min(budget / 4, roundWords());
      grouper.expect(usualRows, budget);
      Runnable flush = () -> flush(grouper, fitter);
      int partition;
      while (grouper.words() < round
          && (partition = nextPartition.getAndIncrement()) < Stage.PARTITIONS) {
        stage.read(
            partition, (rows, end, baseLine) -> grouper.read(rows, end, baseLine, budget, flush));
      }
      for (SensorRows sensor : grouper.sensors()) {
        report.count(1, 0, sensor.settle(stage.hasChannels(), report::reject));
      }
      usualRows = grouper.usualRows();
      flush.run();
      report.progress(
          0.5 + 0.5 * Math.min(nextPartition.get(), Stage.PARTITIONS) / Stage.PARTITIONS);
    }
  }

  /** Each round costs the store dozens of requests, but the last are small, to end together. */
  private long roundWords() {
    long left = stage.size() / Stage.PARTITIONS * (Stage.PARTITIONS - nextPartition.get());
    return Math.max(ROUND_WORDS, left / STAGED_BYTES_PER_WORD / (2L * threads));
  }

  private void flush(SensorGrouper grouper, SchemaFitter fitter) {
    Map<String, RowBuffer> sensors = new LinkedHashMap<>();
    for (SensorRows sensor : grouper.sensors()) {
      RowBuffer rows = sensor.take();
      if (rows.size() > 0) {
        report.inspect(sensor.sensor(), rows);
        sensors.put(sensor.sensor(), rows);
      }
    }
    grouper.resetWords();
    if (sensors.isEmpty() || workers.isStopped()) {
      return;
    }
    List<String> names = sensors.keySet().stream().map(destination.sensors()::container).toList();
    List<SeriesWrite> writes = fitter.fitAll(sensors, destination.catalog().apply(names));
    if (!writes.isEmpty()) {
      SeriesLoader.Counts counts = destination.loader().write(writes);
      report.count(0, counts.stored(), counts.repeated());
    }
  }

  /** Returns how many words one of some threads may gather. */
  static long budget(int threads) {
    // Growing arrays and the loader's own copies take several times what is gathered.
    return Math.min(16 * ROUND_WORDS, Runtime.getRuntime().maxMemory() / Long.BYTES / 16 / threads);
  }
}
