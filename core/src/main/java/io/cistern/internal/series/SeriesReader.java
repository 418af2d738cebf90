package io.cistern.internal.series;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.container.ContainerInfo;
import io.cistern.container.SeriesChunk;
import io.cistern.container.SeriesRead;
import io.cistern.container.Version;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.segment.VersionLog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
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

    /** A series that changed to shorter rows after the read began has such rows among its own. */
    boolean owns(StoredRow row) {
      return SeriesTable.bucketOf(row.key()) == series.info().bucket();
    }

    /** Returns the parts of a row that was fetched as {@link RowSize#SEGMENTS}. */
    Cursor<Part> parts(StoredRow row, Order order, RowDecoder decoder, Slices slices) {
      return RowSize.isLarge(row)
          ? parts(slices.ofRow(row.key(), from, to, order))
          : Cursor.of(List.<Part>of(columns -> decoder.read(row, columns, from, to, asOf())));
    }

    Cursor<Part> parts(Cursor<Slice> slices) {
      return slices.map(slice -> columns -> slice.read(columns, asOf()));
    }
  }

  /** Readings that are fetched, but not yet decoded. */
  private interface Part {
    Batch decode(Map<String, ColumnType> columns);
  }

  private record Chunk(Plan plan, Part part) implements SeriesChunk {
    @Override
    public int index() {
      return plan.index();
    }

    @Override
    public Batch readings() {
      Projection columns = new Projection(plan.series(), plan.read().columns());
      return columns.show(part.decode(columns.stored()));
    }
  }

  /** Reads one series a stored row at a time, each batch oldest first and none empty. */
  Cursor<Batch> read(Definition series, SeriesRead read, Order order, int pageRows) {
    Projection columns = new Projection(series, read.columns());
    Plan plan = Plan.of(0, series, read, storage::now);
    if (plan.isEmpty()) {
      return Cursor.of(List.of());
    }
    RowDecoder decoder = new RowDecoder(storage, loads);
    Slices slices = new Slices(storage, decoder);
    Cursor<Part> parts =
        series.mixedRows()
            ? plan.parts(slices.of(series, plan.from(), plan.to(), order))
            : rows(plan, order, pageRows)
                .filter(plan::owns)
                .flatMap(row -> plan.parts(row, order, decoder, slices));
    return parts
        .map(part -> columns.show(part.decode(columns.stored())))
        .filter(batch -> !batch.isEmpty());
  }

  private Cursor<StoredRow> rows(Plan plan, Order order, int pageRows) {
    RowRange range = plan.rows();
    RowScan scan = RowScan.of(List.of(range), RowSize.SEGMENTS);
    return plan.to() <= SeriesTable.bucketEnd(plan.series().info().bucket(), plan.from())
        ? Cursor.of(storage.get(SeriesTable.NAME, List.of(range.start()), scan.cells()))
        : storage.scan(SeriesTable.NAME, scan.withOrder(order).withPageRows(pageRows));
  }

  Cursor<SeriesChunk> read(List<SeriesRead> reads) {
    List<Optional<Definition>> found =
        catalog.findAll(Lists.transform(reads, SeriesRead::container));
    LongSupplier now = Suppliers.memoize(storage::now)::get;
    ListMultimap<String, Map.Entry<RowRange, Plan>> plans = ArrayListMultimap.create();
    List<RowRange> ranges = new ArrayList<>();
    List<Plan> mixed = new ArrayList<>();
    for (int i = 0; i < reads.size(); i++) {
      Definition series = found.get(i).orElse(null);
      if (series != null && series.info().kind() == ContainerInfo.Kind.TIME_SERIES) {
        Plan plan = Plan.of(i, series, reads.get(i), now);
        if (!plan.isEmpty() && series.mixedRows()) {
          mixed.add(plan);
        } else if (!plan.isEmpty()) {
          RowRange range = plan.rows();
          ranges.add(range);
          plans.put(series.name(), Map.entry(range, plan));
        }
      }
    }
    RowDecoder decoder = new RowDecoder(storage, loads);
    Slices slices = new Slices(storage, decoder);
    Cursor<SeriesChunk> ofPlainRows =
        storage
            .scan(SeriesTable.NAME, RowScan.of(ranges, RowSize.SEGMENTS))
            .flatMap(
                row ->
                    Cursor.of(plans.get(SeriesTable.containerOf(row.key())))
                        .filter(plan -> plan.getKey().holds(row.key()) && plan.getValue().owns(row))
                        .map(Map.Entry::getValue)
                        .flatMap(
                            plan ->
                                chunks(plan, plan.parts(row, Order.ASCENDING, decoder, slices))));
    if (mixed.isEmpty()) {
      return ofPlainRows;
    }
    mixed.sort(Comparator.comparing((Plan plan) -> plan.series().name()).thenComparing(Plan::from));
    Cursor<SeriesChunk> ofMixedRows =
        Cursor.<Plan>of(mixed)
            .flatMap(
                plan ->
                    chunks(
                        plan,
                        plan.parts(
                            slices.of(plan.series(), plan.from(), plan.to(), Order.ASCENDING))));
    return Cursor.<Cursor<SeriesChunk>>of(List.of(ofPlainRows, ofMixedRows))
        .flatMap(chunks -> chunks);
  }

  private static Cursor<SeriesChunk> chunks(Plan plan, Cursor<Part> parts) {
    return parts.map(part -> new Chunk(plan, part));
  }

  /** Returns each version of the reading at the start of the read, as a batch of one row. */
  List<Version<Batch>> history(Definition series, SeriesRead read) {
    Projection columns = new Projection(series, read.columns());
    Plan plan = Plan.of(0, series, read, storage::now);
    if (plan.isEmpty()) {
      return List.of();
    }
    Optional<Slice> slice =
        new Slices(storage, new RowDecoder(storage, loads))
            .of(series, plan.from(), plan.to(), Order.ASCENDING)
            .first();
    if (slice.isEmpty()) {
      return List.of();
    }
    // Versions are found over every column, so that a class with fewer still sees each write.
    VersionLog all = slice.get().versions(new Projection(series, Optional.empty()).stored());
    VersionLog log = all.filter(version -> all.arrival(version) <= plan.asOf());
    List<Version<Batch>> versions = new ArrayList<>();
    for (int i = 0; i < log.size(); i++) {
      if (log.isVersion(i)) {
        Optional<Batch> after =
            Optional.of(log.slice(0, i + 1).current())
                .filter(row -> !row.isEmpty())
                .map(columns::pick);
        versions.add(new Version<>(Instant.ofEpochMilli(log.arrival(i)), log.writer(i), after));
      }
    }
    return versions;
  }
}
