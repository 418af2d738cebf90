package io.cistern.internal.series;

import com.google.common.collect.Lists;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.container.SeriesLoader;
import io.cistern.container.SeriesWrite;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.segment.SeriesRows;
import io.cistern.segment.VersionLog;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** An import's writes: it looks at what is stored, and writes only the values that are new. */
final class Loader implements SeriesLoader {
  /** Marks this import's rows in a log that also holds the stored ones. */
  private static final long NOT_YET_ARRIVED = Long.MAX_VALUE;

  private static final int ROWS_AT_A_TIME = 512;

  /**
   * What is stored of some readings.
   *
   * @param count how many of the rows are new; the others only confirm values that stand
   */
  private record Fresh(Batch rows, int count) {}

  private final Storage storage;
  private final WritePlanner planner;
  private final BulkLoads loads;
  private final RowGrowth growth;
  private final SegmentWriter writer;
  private final Consumer<List<RowChange>> sink;

  Loader(
      Storage storage,
      WritePlanner planner,
      BulkLoads loads,
      RowGrowth growth,
      SegmentWriter writer,
      Consumer<List<RowChange>> sink) {
    this.storage = storage;
    this.planner = planner;
    this.loads = loads;
    this.growth = growth;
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
    for (List<RowWrite> group : Lists.partition(growth.fit(planner.plan(writes)), ROWS_AT_A_TIME)) {
      Predicate<byte[]> isOld = key -> !created.contains(SeriesTable.containerOf(key));
      List<byte[]> oldKeys = group.stream().map(RowWrite::key).filter(isOld).toList();
      Iterator<StoredRow> existing =
          storage.get(SeriesTable.NAME, oldKeys, RowSize.WITH_HISTORY).iterator();
      Slices slices = new Slices(storage, decoder);
      List<RowChange> changes = new ArrayList<>(group.size());
      for (RowWrite write : group) {
        StoredRow row =
            isOld.test(write.key()) ? existing.next() : new StoredRow(write.key(), List.of());
        growth.check(write.series(), row);
        Fresh fresh =
            write.series().mixedRows() || RowSize.isLarge(row)
                ? withoutRepeats(write, slices)
                : RowDecoder.naming(
                    row.key(),
                    () ->
                        withoutRepeats(
                            write.readings(), new SeriesRows(List.of(decoder.open(row)))));
        read += write.readings().size();
        stored += fresh.count();
        if (fresh.count() > 0) {
          changes.add(writer.put(List.of(new RowWrite(write.series(), write.key(), fresh.rows()))));
        }
      }
      if (!changes.isEmpty()) {
        sink.accept(changes);
      }
    }
    return new Counts(stored, read - stored);
  }

  private Fresh withoutRepeats(RowWrite write, Slices slices) {
    Batch readings = write.readings();
    Batch fresh = readings.select(new int[0]);
    int count = 0;
    int done = 0;
    try (Cursor<Slice> stored =
        slices.of(write.series(), write.from(), write.to(), Order.ASCENDING)) {
      while (done < readings.size()) {
        Slice slice =
            stored.hasNext()
                ? stored.next()
                : new Slice(write.key(), new SeriesRows(List.of()), write.from(), write.to());
        // Nothing is stored between the last slice and this one.
        int end = readings.firstAtOrAfter(slice.to());
        if (end > done) {
          Batch part = readings.slice(done, end);
          Fresh kept = RowDecoder.naming(slice.key(), () -> withoutRepeats(part, slice.segments()));
          fresh.addAll(kept.rows(), 0, kept.rows().size());
          count += kept.count();
          done = end;
        }
      }
    }
    return new Fresh(fresh, count);
  }

  private Fresh withoutRepeats(Batch readings, SeriesRows stored) {
    SeriesRows overlapping =
        stored.meeting(readings.time(0), readings.time(readings.size() - 1) + 1);
    if (overlapping.isEmpty() && readings.isRising()) {
      return new Fresh(readings, readings.size());
    }
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    readings.columns().forEach(column -> columns.put(column.name(), column.type()));
    Optional<Batch> unstored =
        readings.isRising() ? overlapping.unstored(readings, columns) : Optional.empty();
    if (unstored.isPresent()) {
      return new Fresh(unstored.get(), unstored.get().size());
    }
    VersionLog.Builder writes =
        overlapping.replay(columns).add(readings, NOT_YET_ARRIVED, id(), writer.alwaysWins());
    VersionLog log = writes.build();
    IntPredicate isNew = entry -> log.arrival(entry) == NOT_YET_ARRIVED && log.isVersion(entry);
    Batch fresh = log.filter(isNew).changes();
    if (fresh.isEmpty() || IntStream.range(0, log.size()).filter(isNew).noneMatch(log::replaces)) {
      return new Fresh(fresh, fresh.size());
    }
    // The file contradicts what is stored, so that may be reverted yet. The values on which the two
    // happen to agree, such as the zeros of a night, must then stay.
    VersionLog all = writes.buildWithConfirmations();
    IntPredicate isOwn =
        entry ->
            all.arrival(entry) == NOT_YET_ARRIVED && (all.hasValue(entry) || all.isVersion(entry));
    return new Fresh(all.filter(isOwn).changes(), fresh.size());
  }
}
