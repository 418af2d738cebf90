package io.cistern.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.container.ContainerInfo;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.segment.Reverts;
import io.cistern.segment.SeriesRow;
import io.cistern.segment.SeriesRows;
import io.cistern.segment.VersionLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One attempt to take an import back. It finds the import's versions by their writer, in the rows
 * that were written to since, and adds {@link Reverts} for their instants.
 */
final class Reverter {
  private static final int ROWS_AT_A_TIME = 64;

  /** What has been found of one series. */
  private static final class Tally {
    final List<TimeRange> times = new ArrayList<>();
    long taken;
    long left;

    /** Rows of different lengths share times, and each time is looked at once. */
    long seenUntil = Long.MIN_VALUE;
  }

  private final Storage storage;
  private final Catalog catalog;
  private final BulkLoads loads;
  private final String importId;
  private final SegmentWriter writer;
  private final Map<String, Tally> tallies = new LinkedHashMap<>();
  private final List<RowChange> pending = new ArrayList<>();

  Reverter(Storage storage, Catalog catalog, BulkLoads loads, String importId) {
    this.storage = storage;
    this.catalog = catalog;
    this.loads = loads;
    this.importId = importId;
    this.writer = SegmentWriter.reverting(importId);
  }

  List<RevertedReadings> run(long since) {
    storage.settle();
    // The timestamps of a bulk load's cells say nothing of when it arrived.
    long oldest = loads.arrival(importId) >= 0 ? 0 : since;
    RowScan scan =
        RowScan.of(
            List.of(RowRange.ALL), SeriesTable.READINGS_ONLY.withSince(oldest).rowKeysOnly());
    storage
        .scan(SeriesTable.NAME, scan)
        .map(StoredRow::key)
        .pages(ROWS_AT_A_TIME)
        .forEach(this::revertRows);
    storage.settle();
    List<RevertedReadings> outcome = new ArrayList<>();
    tallies.forEach(
        (name, tally) -> {
          if (tally.taken + tally.left > 0) {
            outcome.add(
                new RevertedReadings(name, tally.taken, tally.left, List.copyOf(tally.times)));
          }
        });
    return outcome;
  }

  private void revertRows(List<byte[]> keys) {
    List<StoredRow> rows =
        storage.get(SeriesTable.NAME, keys, RowSize.WITH_HISTORY).stream()
            .filter(this::mayHoldImport)
            .toList();
    List<String> names = Lists.transform(rows, row -> SeriesTable.containerOf(row.key()));
    List<Optional<Definition>> owners = catalog.findAll(names);
    for (int i = 0; i < rows.size(); i++) {
      Definition series = owners.get(i).orElse(null);
      if (series != null
          && series.name().equals(names.get(i))
          && series.info().kind() == ContainerInfo.Kind.TIME_SERIES) {
        revertRow(series, rows.get(i));
      }
    }
    flush();
  }

  /** A writer's id is plain text in its segments' qualifiers, and in the history of packed ones. */
  private boolean mayHoldImport(StoredRow row) {
    byte[] id = importId.getBytes(UTF_8);
    return row.cut()
        || row.cells().stream()
            .anyMatch(
                cell ->
                    Bytes.indexOf(
                            cell.family().equals(SeriesTable.HISTORY)
                                ? cell.value()
                                : cell.qualifier(),
                            id)
                        >= 0);
  }

  private void revertRow(Definition series, StoredRow row) {
    Tally tally = tallies.computeIfAbsent(series.name(), name -> new Tally());
    byte[] key = row.key();
    long from = Math.max(SeriesTable.start(key), tally.seenUntil);
    long to = SeriesTable.end(key);
    if (from >= to) {
      return;
    }
    tally.seenUntil = to;
    RowDecoder decoder = new RowDecoder(storage, loads);
    if (series.mixedRows() || RowSize.isLarge(row)) {
      new Slices(storage, decoder)
          .of(series, from, to, Order.ASCENDING)
          .forEach(slice -> revert(series, slice, tally));
    } else {
      SeriesRow segments = RowDecoder.naming(key, () -> decoder.open(row));
      revert(series, new Slice(key, new SeriesRows(List.of(segments)), from, to), tally);
    }
  }

  private void revert(Definition series, Slice slice, Tally tally) {
    Map<String, ColumnType> columns = new Projection(series, Optional.empty()).stored();
    VersionLog.Builder writes =
        RowDecoder.naming(slice.key(), () -> slice.segments().replay(columns));
    Batch instants =
        writes.buildWithConfirmations().between(slice.from(), slice.to()).instantsOf(importId);
    List<RowWrite> rows = new ArrayList<>();
    WritePlanner.cutStored(series, instants, rows);
    rows.forEach(row -> pending.add(writer.put(List.of(row))));
    count(
        writes
            .add(instants, Long.MAX_VALUE, writer.id(), true)
            .build()
            .between(slice.from(), slice.to()),
        tally);
  }

  private void count(VersionLog log, Tally tally) {
    int[] reverts =
        IntStream.range(0, log.size())
            .filter(entry -> log.writer(entry).equals(writer.id()))
            .toArray();
    long[] taken = Arrays.stream(reverts).filter(log::isVersion).mapToLong(log::time).toArray();
    tally.taken += taken.length;
    tally.left += reverts.length - taken.length;
    if (taken.length > 0) {
      tally.times.add(
          new TimeRange(Nanos.toInstant(taken[0]), Nanos.toInstant(taken[taken.length - 1] + 1)));
    }
  }

  private void flush() {
    if (!pending.isEmpty()) {
      storage.write(SeriesTable.NAME, List.copyOf(pending));
      pending.clear();
    }
  }
}
