package io.cistern.series;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.catalog.Catalog;
import io.cistern.catalog.Definition;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.container.ContainerInfo;
import io.cistern.container.SeriesChunk;
import io.cistern.container.SeriesRead;
import io.cistern.container.Version;
import io.cistern.segment.VersionLog;
import io.cistern.storage.RowRange;
import io.cistern.storage.RowScan;
import io.cistern.storage.Storage;
import io.cistern.storage.StoredRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Reads ranges of one or many time series. Thread-safe. */
final class SeriesReader {
  private final Storage storage;
  private final Catalog catalog;
  private final BulkLoads loads;

  SeriesReader(Storage storage, Catalog catalog, BulkLoads loads) {
    this.storage = storage;
    this.catalog = catalog;
    this.loads = loads;
  }

  /** A read with its container found, and its range cut to what has not expired. */
  private record Plan(int index, Definition series, SeriesRead read, long from, long to) {
    static Plan of(int index, Definition series, SeriesRead read, LongSupplier now) {
      long from = Math.max(read.range().fromNanos(), series.expiredBefore(now));
      return new Plan(index, series, read, from, read.range().toNanos());
    }

    boolean isEmpty() {
      return from >= to;
    }

    RowRange rows() {
      return SeriesTable.rows(series.info(), from, to);
    }

    long asOf() {
      return read.asOf()
          .map(time -> Math.floorDiv(Nanos.of(time), Nanos.PER_MILLI))
          .orElse(Long.MAX_VALUE);
    }

    Batch decode(StoredRow row, Projection columns, RowDecoder decoder) {
      return columns.show(decoder.read(row, columns.stored(), from, to, asOf()));
    }
  }

  private record Chunk(Plan plan, StoredRow row, RowDecoder decoder) implements SeriesChunk {
    @Override
    public int index() {
      return plan.index();
    }

    @Override
    public Batch readings() {
      return plan.decode(row, new Projection(plan.series(), plan.read().columns()), decoder);
    }
  }

  /** Reads one series a stored row at a time, each batch oldest first and none empty. */
  Cursor<Batch> read(Definition series, SeriesRead read, Order order, int pageRows) {
    Projection columns = new Projection(series, read.columns());
    Plan plan = Plan.of(0, series, read, storage::now);
    if (plan.isEmpty()) {
      return Cursor.of(List.of());
    }
    RowRange range = plan.rows();
    RowScan scan = RowScan.of(List.of(range), SeriesTable.READINGS_ONLY);
    Cursor<StoredRow> rows =
        plan.to() <= SeriesTable.bucketEnd(series.info().bucket(), plan.from())
            ? Cursor.of(storage.get(SeriesTable.NAME, List.of(range.start()), scan.cells()))
            : storage.scan(SeriesTable.NAME, scan.withOrder(order).withPageRows(pageRows));
    RowDecoder decoder = new RowDecoder(storage, loads);
    return rows.map(row -> plan.decode(row, columns, decoder)).filter(batch -> !batch.isEmpty());
  }

  Cursor<SeriesChunk> read(List<SeriesRead> reads) {
    List<Optional<Definition>> found =
        catalog.findAll(Lists.transform(reads, SeriesRead::container));
    LongSupplier now = Suppliers.memoize(storage::now)::get;
    ListMultimap<String, Map.Entry<RowRange, Plan>> plans = ArrayListMultimap.create();
    List<RowRange> ranges = new ArrayList<>();
    for (int i = 0; i < reads.size(); i++) {
      Definition series = found.get(i).orElse(null);
      if (series != null && series.info().kind() == ContainerInfo.Kind.TIME_SERIES) {
        Plan plan = Plan.of(i, series, reads.get(i), now);
        if (!plan.isEmpty()) {
          RowRange range = plan.rows();
          ranges.add(range);
          plans.put(series.name(), Map.entry(range, plan));
        }
      }
    }
    RowDecoder decoder = new RowDecoder(storage, loads);
    return storage
        .scan(SeriesTable.NAME, RowScan.of(ranges, SeriesTable.READINGS_ONLY))
        .flatMap(
            row ->
                Cursor.of(plans.get(SeriesTable.containerOf(row.key())))
                    .filter(plan -> plan.getKey().holds(row.key()))
                    .<SeriesChunk>map(plan -> new Chunk(plan.getValue(), row, decoder)));
  }

  /** Returns each version of the reading at the start of the read, as a batch of one row. */
  List<Version<Batch>> history(Definition series, SeriesRead read) {
    Projection columns = new Projection(series, read.columns());
    Plan plan = Plan.of(0, series, read, storage::now);
    if (plan.isEmpty()) {
      return List.of();
    }
    RowDecoder decoder = new RowDecoder(storage, loads);
    StoredRow row = decoder.whole(plan.rows().start());
    // Versions are found over every column, so that a class with fewer still sees each write.
    Map<String, ColumnType> every = new Projection(series, Optional.empty()).stored();
    VersionLog all =
        RowDecoder.naming(
                row, () -> decoder.open(row).meeting(plan.from(), plan.to()).replay(every).build())
            .between(plan.from(), plan.to());
    VersionLog log = all.filter(version -> all.arrival(version) <= plan.asOf());
    List<Version<Batch>> versions = new ArrayList<>();
    for (int i = 0; i < log.size(); i++) {
      Batch after = columns.pick(log.slice(0, i + 1).current());
      versions.add(
          new Version<>(Instant.ofEpochMilli(log.arrival(i)), log.writer(i), Optional.of(after)));
    }
    return versions;
  }
}
