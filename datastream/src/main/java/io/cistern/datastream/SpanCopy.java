package io.cistern.datastream;

import static io.cistern.OptionName.option;

import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Bucket;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.container.SeriesWrite;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.datastream.source.ExternalSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a container hold the same points as a source, within a span. */
final class SpanCopy {
  /** A source that differs after this many comparisons is still being written to. */
  private static final int MAX_COMPARISONS = 3;

  private static final String TIME = "timestamp";

  private final Store store;
  private final ExternalSource source;
  private final String container;
  private final List<String> sourceColumns;

  /** The name in the container of each of the source's columns. */
  private final List<String> columns;

  private final boolean replace;
  private final LongConsumer progress;
  private long written;

  SpanCopy(
      Store store,
      ExternalSource source,
      String container,
      List<String> wanted,
      boolean replace,
      LongConsumer progress) {
    this.store = store;
    this.source = source;
    this.container = container;
    this.sourceColumns =
        Stream.concat(wanted.stream(), source.textColumns().stream()).distinct().toList();
    this.columns = namesInContainer();
    this.replace = replace;
    this.progress = progress;
  }

  /** Text gives way, as {@code site_2}, to the time, to numbers and to a name in another case. */
  private List<String> namesInContainer() {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.add(TIME);
    store.containers().find(container).stream()
        .flatMap(info -> info.schema().columns().stream())
        .filter(column -> column.type() != ColumnType.STRING)
        .forEach(column -> taken.add(column.name()));
    sourceColumns.stream().filter(column -> !isText(column)).forEach(taken::add);
    List<String> names = new ArrayList<>();
    for (String column : sourceColumns) {
      String name = column;
      for (int n = 2; isText(column) && !taken.add(name); n++) {
        name = column + "_" + n;
      }
      names.add(name);
    }
    return names;
  }

  private boolean isText(String sourceColumn) {
    return source.textColumns().contains(sourceColumn);
  }

  private Cursor<Batch> read(TimeRange range) {
    return source
        .readWithText(range, sourceColumns, Order.ASCENDING)
        .map(
            rows ->
                rows.withColumns(
                    IntStream.range(0, columns.size())
                        .mapToObj(i -> rows.column(i).renamed(columns.get(i)))
                        .toList()));
  }

  long written() {
    return written;
  }

  /** Returns the number of points, once a whole comparison has found nothing to write. */
  long run(TimeRange span) {
    TimeSeries<Row> target = create(span);
    Instant resume =
        target
            .batches(span, columns, Order.DESCENDING)
            .first()
            .map(last -> Nanos.toInstant(last.time(0)))
            .orElse(span.from());
    if (resume.isAfter(span.from())) {
      // A container that others wrote to must be found to agree before anything is added to it.
      compareFirstBatch(target, span);
    }
    pass(target, new TimeRange(resume, span.to()));
    for (int round = 0; round < MAX_COMPARISONS; round++) {
      long before = written;
      long points = pass(target, span);
      if (written == before) {
        return points;
      }
    }
    throw new CisternException(
        "its source keeps changing. Stop what writes to it, or end the span earlier");
  }

  private void compareFirstBatch(TimeSeries<Row> target, TimeRange span) {
    read(span).first().ifPresent(rows -> missing(target, upToLast(span.from(), rows), rows));
  }

  private TimeSeries<Row> create(TimeRange span) {
    Optional<ContainerInfo> existing = store.containers().find(container);
    List<Column> all = new ArrayList<>();
    all.add(
        existing
            .map(info -> info.schema().column(0))
            .orElse(Column.of(TIME, ColumnType.TIMESTAMP)));
    for (int i = 0; i < columns.size(); i++) {
      ColumnType type = isText(sourceColumns.get(i)) ? ColumnType.STRING : ColumnType.DOUBLE;
      all.add(Column.of(columns.get(i), type));
    }
    ContainerInfo info = ContainerInfo.timeSeries(container, new Schema(all, 1));
    Optional<Batch> sample = existing.isPresent() ? Optional.empty() : read(span).first();
    return store.putTimeSeries(sample.map(Bucket::suiting).map(info::withBucket).orElse(info));
  }

  /** Compares a range, writes what the container lacks, and returns the source's count. */
  private long pass(TimeSeries<Row> target, TimeRange range) {
    long points = 0;
    Instant from = range.from();
    try (Cursor<Batch> batches = read(range)) {
      while (batches.hasNext()) {
        Batch rows = batches.next();
        TimeRange covered = upToLast(from, rows);
        Batch missing = missing(target, covered, rows);
        if (!missing.isEmpty()) {
          store.write(List.of(new SeriesWrite(target.info(), missing)));
        }
        written += missing.size();
        points += rows.size();
        progress.accept(rows.size());
        from = covered.to();
      }
    }
    missing(target, new TimeRange(from, range.to()), new Batch());
    return points;
  }

  private static TimeRange upToLast(Instant from, Batch rows) {
    return new TimeRange(from, Nanos.toInstant(rows.time(rows.size() - 1) + 1));
  }

  /** Returns the rows to write, and fails if the container has a point that must not be there. */
  private Batch missing(TimeSeries<Row> target, TimeRange range, Batch rows) {
    BitSet present = new BitSet();
    try (Cursor<Batch> batches = target.batches(range, columns, Order.ASCENDING)) {
      int row = 0;
      while (batches.hasNext()) {
        Batch held = batches.next();
        for (int i = 0; i < held.size(); i++) {
          while (row < rows.size() && rows.time(row) < held.time(i)) {
            row++;
          }
          if (row < rows.size() && rows.time(row) == held.time(i)) {
            present.set(row, agrees(rows, row, held, i));
          } else if (!held.column(0).isNull(i)) {
            throw conflict(held.time(i), "a point that the source lacks. Name another container");
          }
        }
      }
    }
    return rows.select(IntStream.range(0, rows.size()).filter(row -> !present.get(row)).toArray());
  }

  private boolean agrees(Batch rows, int row, Batch held, int heldRow) {
    boolean agrees = true;
    for (int i = 0; i < columns.size(); i++) {
      Vector wanted = rows.column(i);
      Vector found = held.column(i);
      if (!wanted.same(row, found, heldRow)) {
        agrees = false;
        if (!found.isNull(heldRow) && (!replace || wanted.isNull(row))) {
          throw conflict(
              rows.time(row),
              ("%s = %s, but the source has %s. Name another container, or pass "
                      + option("replace"))
                  .formatted(wanted.name(), found.get(heldRow), wanted.get(row)));
        }
      }
    }
    return agrees;
  }

  private CisternException conflict(long time, String what) {
    return new CisternException("at " + Nanos.toInstant(time) + " " + container + " holds " + what);
  }
}
