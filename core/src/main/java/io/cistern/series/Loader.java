package io.cistern.series;

import com.google.common.collect.Lists;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.container.SeriesLoader;
import io.cistern.container.SeriesWrite;
import io.cistern.segment.SeriesRow;
import io.cistern.segment.VersionLog;
import io.cistern.storage.CellQuery;
import io.cistern.storage.RowChange;
import io.cistern.storage.Storage;
import io.cistern.storage.StoredRow;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** An import's writes: it looks at what is stored, and writes only the values that are new. */
final class Loader implements SeriesLoader {
  /** Marks this import's rows in a log that also holds the stored ones. */
  private static final long NOT_YET_ARRIVED = Long.MAX_VALUE;

  private static final int ROWS_AT_A_TIME = 512;

  private final Storage storage;
  private final WritePlanner planner;
  private final BulkLoads loads;
  private final SegmentWriter writer;
  private final Consumer<List<RowChange>> sink;

  Loader(
      Storage storage,
      WritePlanner planner,
      BulkLoads loads,
      SegmentWriter writer,
      Consumer<List<RowChange>> sink) {
    this.storage = storage;
    this.planner = planner;
    this.loads = loads;
    this.writer = writer;
    this.sink = sink;
  }

  @Override
  public String id() {
    return writer.id();
  }

  @Override
  public Counts write(List<SeriesWrite> writes) {
    long read = 0;
    long stored = 0;
    RowDecoder decoder = new RowDecoder(storage, loads);
    Set<String> created = planner.createMissed(writes);
    for (List<RowWrite> group : Lists.partition(planner.plan(writes), ROWS_AT_A_TIME)) {
      Predicate<byte[]> isOld = key -> !created.contains(SeriesTable.containerOf(key));
      List<byte[]> oldKeys = group.stream().map(RowWrite::key).filter(isOld).toList();
      Iterator<StoredRow> existing =
          storage.get(SeriesTable.NAME, oldKeys, CellQuery.LATEST).iterator();
      List<RowChange> changes = new ArrayList<>(group.size());
      for (RowWrite write : group) {
        StoredRow row =
            isOld.test(write.key()) ? existing.next() : new StoredRow(write.key(), List.of());
        Batch fresh = RowDecoder.naming(row, () -> withoutRepeats(write, decoder.open(row)));
        read += write.readings().size();
        stored += fresh.size();
        if (!fresh.isEmpty()) {
          changes.add(writer.put(List.of(new RowWrite(write.key(), fresh))));
        }
      }
      if (!changes.isEmpty()) {
        sink.accept(changes);
      }
    }
    return new Counts(stored, read - stored);
  }

  private Batch withoutRepeats(RowWrite write, SeriesRow row) {
    Batch readings = write.readings();
    SeriesRow overlapping = row.meeting(write.from(), write.to());
    if (overlapping.isEmpty() && readings.isRising()) {
      return readings;
    }
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    readings.columns().forEach(column -> columns.put(column.name(), column.type()));
    VersionLog log =
        overlapping
            .replay(columns)
            .add(readings, NOT_YET_ARRIVED, id(), writer.alwaysWins())
            .build();
    return log.filter(version -> log.arrival(version) == NOT_YET_ARRIVED).changes();
  }
}
