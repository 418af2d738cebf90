package io.cistern.ingest.stage;

import io.cistern.container.Column;
import io.cistern.container.Sensors;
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
 * Writes a {@link Stage} to a loader. Each thread takes lanes until it has enough for a round of
 * requests, so a sensor is normally written once, with all its rows, however the file was ordered.
 */
public final class StageWriter {
  /** A round of requests is worth making once this many words are gathered. */
  private static final long ROUND_WORDS = 1 << 20;

  /** Threads beyond those that parse, which keep the cores busy while others wait for the store. */
  private static final int WAITING_THREADS = 2;

  private final int threads;
  private final Stage stage;
  private final Destination destination;
  private final ImportOptions options;
  private final String timeName;
  private final ImportReport tally;
  private final AtomicInteger nextLane = new AtomicInteger();
  private final Workers workers = new Workers();

  public StageWriter(
      Stage stage,
      Destination destination,
      ImportOptions options,
      String timeName,
      ImportReport tally) {
    this.threads = options.threads() == 1 ? 1 : options.threads() + WAITING_THREADS;
    this.stage = stage;
    this.destination = destination;
    this.options = options;
    this.timeName = timeName;
    this.tally = tally;
  }

  public void write() throws IOException {
    workers.run(stage.size() < ROUND_WORDS ? 1 : threads, this::writeLanes);
  }

  private void writeLanes() {
    // Growing arrays and the loader's own copies take several times what is gathered.
    long budget =
        Math.min(8 * ROUND_WORDS, Runtime.getRuntime().maxMemory() / Long.BYTES / 16 / threads);
    List<Column> columns = stage.columns().all();
    SchemaFitter conformer = new SchemaFitter(timeName, tally::reject, tally::note);
    while (nextLane.get() < Stage.LANES && !workers.isStopped()) {
      SensorGrouper gatherer = new SensorGrouper(columns, options.zone());
      Runnable flush = () -> flush(gatherer, conformer);
      int lane;
      while (gatherer.words() < Math.min(ROUND_WORDS, budget / 4)
          && (lane = nextLane.getAndIncrement()) < Stage.LANES) {
        stage.read(
            lane, (rows, end, baseLine) -> gatherer.read(rows, end, baseLine, budget, flush));
      }
      for (SensorRows sensor : gatherer.sensors()) {
        tally.count(1, 0, sensor.settle(tally::reject));
      }
      flush.run();
      tally.progress(0.5 + 0.5 * Math.min(nextLane.get(), Stage.LANES) / Stage.LANES);
    }
  }

  private void flush(SensorGrouper gatherer, SchemaFitter conformer) {
    Map<String, RowBuffer> sensors = new LinkedHashMap<>();
    for (SensorRows sensor : gatherer.sensors()) {
      RowBuffer rows = sensor.take();
      if (rows.size() > 0) {
        tally.inspect(sensor.sensor(), rows);
        sensors.put(sensor.sensor(), rows);
      }
    }
    gatherer.resetWords();
    if (sensors.isEmpty() || workers.isStopped()) {
      return;
    }
    List<String> names = sensors.keySet().stream().map(Sensors::container).toList();
    List<SeriesWrite> writes = conformer.conformAll(sensors, destination.catalog().apply(names));
    if (!writes.isEmpty()) {
      SeriesLoader.Counts counts = destination.loader().write(writes);
      tally.count(0, counts.stored(), counts.repeated());
    }
  }
}
