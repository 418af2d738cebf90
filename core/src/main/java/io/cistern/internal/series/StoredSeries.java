package io.cistern.internal.series;

import com.google.common.collect.Iterables;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Nearest;
import io.cistern.container.Row;
import io.cistern.container.SeriesRead;
import io.cistern.container.TimeSeries;
import io.cistern.container.Version;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.mapping.ContainerQueries;
import io.cistern.internal.mapping.RowMapping;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A handle on one time series, with rows as {@code R}. */
final class StoredSeries<R> implements TimeSeries<R> {
  /** A scan fetches this many stored rows at a time; a search for a neighbour seldom needs two. */
  private static final int SCAN_PAGE_ROWS = 64;

  private static final int NEAREST_PAGE_ROWS = 2;

  private final SeriesStore store;
  private final String name;
  private final RowMapping<R> mapping;
  private final Optional<Instant> asOf;
  private final ContainerQueries queries;

  StoredSeries(
      SeriesStore store,
      String name,
      RowMapping<R> mapping,
      Optional<Instant> asOf,
      ContainerQueries queries) {
    this.queries = queries;
    this.store = store;
    this.name = name;
    this.mapping = mapping;
    this.asOf = asOf;
  }

  @Override
  public ContainerInfo info() {
    return store.definition(name).info();
  }

  @Override
  public void put(R reading) {
    putAll(List.of(reading));
  }

  @Override
  public void putAll(Iterable<? extends R> readings) {
    requirePresent();
    store.prepare(store.definition(name), Iterables.transform(readings, mapping::toRow)).run();
  }

  @Override
  public Instant append(R reading) {
    requirePresent();
    Row row = mapping.toRow(reading);
    Instant time = store.nextAppendTime();
    store
        .prepare(store.definition(name), List.of(row.with(row.schema().column(0).name(), time)))
        .run();
    return time;
  }

  @Override
  public Cursor<R> query(String tql, @Nullable Object... parameters) {
    return queries.run(info(), mapping, asOf, tql, parameters);
  }

  @Override
  public Optional<R> get(Instant time) {
    return Nanos.holds(time) ? scan(TimeRange.at(time)).first() : Optional.empty();
  }

  @Override
  public Optional<R> nearest(Instant time, Nearest which) {
    Instant at = Nanos.toInstant(Nanos.of(time));
    Instant next = time.isBefore(Nanos.MIN) ? at : at.plusNanos(1);
    return (switch (which) {
          case AT_OR_BEFORE -> rows(TimeRange.before(next), Order.DESCENDING, NEAREST_PAGE_ROWS);
          case BEFORE -> rows(TimeRange.before(at), Order.DESCENDING, NEAREST_PAGE_ROWS);
          case AT_OR_AFTER -> rows(TimeRange.since(at), Order.ASCENDING, NEAREST_PAGE_ROWS);
          case AFTER -> rows(TimeRange.since(next), Order.ASCENDING, NEAREST_PAGE_ROWS);
        })
        .first();
  }

  @Override
  public Cursor<R> scan(TimeRange range) {
    return scan(range, Order.ASCENDING);
  }

  @Override
  public Cursor<R> scan(TimeRange range, Order order) {
    return rows(range, order, SCAN_PAGE_ROWS);
  }

  @Override
  public Cursor<Batch> batches(TimeRange range, List<String> columns, Order order) {
    SeriesRead read = read(range, columns);
    Cursor<Batch> batches =
        store.reader(List.of(read)).read(store.definition(name), read, order, SCAN_PAGE_ROWS);
    return order == Order.ASCENDING ? batches : batches.map(Batch::reversed);
  }

  @Override
  public List<Version<R>> history(Instant time) {
    Definition series = store.definition(name);
    BatchRows<R> rows = new BatchRows<>(series.info(), mapping);
    SeriesRead read = read(TimeRange.at(time), rows.columns());
    return store.reader(List.of(read)).history(series, read).stream()
        .map(v -> new Version<>(v.arrival(), v.writer(), v.row().map(batch -> rows.get(batch, 0))))
        .toList();
  }

  @Override
  public TimeSeries<R> asOf(Instant arrival) {
    return new StoredSeries<>(store, name, mapping, Optional.of(arrival), queries);
  }

  @Override
  public long remove(TimeRange range) {
    requirePresent();
    return store.packer().remove(store.definition(name), range);
  }

  private Cursor<R> rows(TimeRange range, Order order, int pageRows) {
    Definition series = store.definition(name);
    BatchRows<R> rows = new BatchRows<>(series.info(), mapping);
    SeriesRead read = read(range, rows.columns());
    return store
        .reader(List.of(read))
        .read(series, read, order, pageRows)
        .flatMap(batch -> rows.all(batch, order));
  }

  private SeriesRead read(TimeRange range, List<String> columns) {
    return new SeriesRead(name, range, Optional.of(columns), asOf);
  }

  private void requirePresent() {
    if (asOf.isPresent()) {
      throw new CisternException(
          "Cannot change " + name + " as of " + asOf.get() + ": the view is read-only");
    }
  }
}
