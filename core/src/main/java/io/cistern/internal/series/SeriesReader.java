package io.cistern.internal.series;

import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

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

  /** Readings that are fetched, but not yet decoded. */
  private interface Part {
    Batch decode(Map<String, ColumnType> columns);
  }

  private record Chunk(ReadPlan plan, Part part) implements SeriesChunk {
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
    ReadPlan plan = ReadPlan.of(0, series, read, storage::now);
    if (plan.isEmpty()) {
      return Cursor.of(List.of());
    }
    RowDecoder decoder = new RowDecoder(storage, loads);
    Slices slices = new Slices(storage, decoder);
    Cursor<Part> parts =
        series.mixedRows()
            ? slices.of(series, plan.from(), plan.to(), order).map(slice -> part(plan, slice))
            : rows(plan, order, pageRows)
                .filter(plan::owns)
                .flatMap(row -> parts(plan, row, order, decoder, slices));
    return parts
        .map(part -> columns.show(part.decode(columns.stored())))
        .filter(batch -> !batch.isEmpty());
  }

  private Cursor<StoredRow> rows(ReadPlan plan, Order order, int pageRows) {
    RowRange range = plan.rows();
    RowScan scan = RowScan.of(List.of(range), RowSize.SEGMENTS);
    return plan.to() <= SeriesTable.bucketEnd(plan.series().info().bucket(), plan.from())
        ? Cursor.of(storage.get(SeriesTable.NAME, List.of(range.start()), scan.cells()))
        : storage.scan(SeriesTable.NAME, scan.withOrder(order).withPageRows(pageRows));
  }

  Cursor<SeriesChunk> read(List<SeriesRead> reads) {
    ManyReads many = new ManyReads(storage, catalog, loads, reads, OptionalInt.empty());
    Cursor<SeriesChunk> ofPlainRows =
        many.scan(
            RowSize.SEGMENTS,
            (plan, row) ->
                parts(plan, row, Order.ASCENDING, many.decoder(), many.slices())
                    .map(part -> new Chunk(plan, part)));
    return many.withMixed(ofPlainRows, (plan, slice) -> new Chunk(plan, part(plan, slice)));
  }

  SeriesPartReader readParts(
      List<SeriesRead> reads,
      OptionalInt run,
      SegmentCache cache,
      Function<SeriesPart.Summarized, SummaryUse> use) {
    return new SeriesPartReader(new ManyReads(storage, catalog, loads, reads, run), cache, use);
  }

  /** Returns the parts of a row that was fetched as {@link RowSize#SEGMENTS}. */
  private static Cursor<Part> parts(
      ReadPlan plan, StoredRow row, Order order, RowDecoder decoder, Slices slices) {
    return RowSize.isLarge(row)
        ? slices.ofRow(row.key(), plan.from(), plan.to(), order).map(slice -> part(plan, slice))
        : Cursor.of(
            List.<Part>of(
                columns -> decoder.read(row, columns, plan.from(), plan.to(), plan.asOf())));
  }

  private static Part part(ReadPlan plan, Slice slice) {
    return columns -> slice.read(columns, plan.asOf());
  }

  /** Returns each version of the reading at the start of the read, as a batch of one row. */
  List<Version<Batch>> history(Definition series, SeriesRead read) {
    Projection columns = new Projection(series, read.columns());
    ReadPlan plan = ReadPlan.of(0, series, read, storage::now);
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
