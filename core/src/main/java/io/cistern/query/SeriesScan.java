package io.cistern.query;

import com.google.common.collect.BoundType;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.aggregate.Signal;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.container.SeriesRead;
import io.cistern.container.TimeSeries;
import io.cistern.internal.query.term.Rows;
import io.cistern.internal.query.term.Term;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads time series as batches: only the times that the conditions allow, and the named columns.
 */
final class SeriesScan extends Scan {
  /** Some readings of a series that meet the conditions: at least one, oldest first. */
  record Found(ContainerInfo series, Batch readings) {}

  static final int SERIES_PER_READ = 2000;

  private static final int MOST_SHOWN = 3;
  private static final Range<Allowed.Scalar> STORABLE =
      Range.closedOpen(new Allowed.Scalar(Nanos.MIN), new Allowed.Scalar(Nanos.MAX));

  private final List<TimeRange> ranges;
  private final Map<Schema, SeriesLayout> layouts = new HashMap<>();

  SeriesScan(Table table, List<Term> all) {
    super(table, all);
    Allowed allowed = new Allowed(table.timeColumn(), ColumnType.TIMESTAMP);
    List<TimeRange> exact =
        allowed.byAll(conditions).subRangeSet(STORABLE).asRanges().stream()
            .map(SeriesScan::timeRange)
            .filter(range -> !range.isEmpty())
            .toList();
    if (table.isPattern() && exact.size() > 1) {
      // The skip-scan takes one range for each series.
      ranges = List.of(new TimeRange(exact.get(0).from(), exact.get(exact.size() - 1).to()));
    } else {
      ranges = exact;
      conditions.removeIf(allowed::isExact);
    }
  }

  @Override
  Cursor<Rows> open(Order order) {
    if (table.isPattern()) {
      return Cursor.<List<ContainerInfo>>of(Lists.partition(members, SERIES_PER_READ))
          .flatMap(some -> skipScan(some, TimeRange.ALL).map(this::rowsOf));
    }
    ContainerInfo series = members.get(0);
    SeriesLayout layout = layoutOf(series);
    return signal(series, layout)
        .read(TimeRange.ALL, order)
        .map(batch -> layout.rows(series.name(), batch));
  }

  /** Returns the readings of one series that meet the conditions. No batch is empty. */
  Signal signal(ContainerInfo info, SeriesLayout layout) {
    TimeSeries<Row> present = table.store().timeSeries(info.name());
    TimeSeries<Row> series = table.asOf().map(present::asOf).orElse(present);
    return (wanted, order) ->
        Cursor.<TimeRange>of(order == Order.ASCENDING ? ranges : Lists.reverse(ranges))
            .map(wanted::intersect)
            .filter(range -> !range.isEmpty())
            .flatMap(range -> series.batches(range, layout.names(), order))
            .map(batch -> filtered(info, layout, batch))
            .filter(batch -> !batch.isEmpty());
  }

  @Override
  List<Integer> orderedBy() {
    return table.isPattern() ? List.of() : List.of(table.timeColumn());
  }

  @Override
  String describe() {
    List<String> shown =
        ranges.stream()
            .limit(MOST_SHOWN)
            .map(range -> "[" + range.from() + ", " + range.to() + ")")
            .toList();
    String more =
        ranges.size() > MOST_SHOWN ? " and " + (ranges.size() - MOST_SHOWN) + " more" : "";
    return "%s of %s, columns %s"
        .formatted(
            ranges.equals(List.of(TimeRange.ALL))
                ? "full scan"
                : "time range " + (ranges.isEmpty() ? "(none)" : String.join(", ", shown) + more),
            target(),
            table.used().stream().map(column -> table.columns().get(column).name()).toList());
  }

  SeriesLayout layoutOf(ContainerInfo series) {
    return layouts.computeIfAbsent(
        series.schema(), schema -> new SeriesLayout(table, schema, table.used()));
  }

  Rows rowsOf(Found found) {
    return layoutOf(found.series).rows(found.series.name(), found.readings);
  }

  /** Reads a part of the time of many series of a pattern at once. */
  Cursor<Found> skipScan(List<ContainerInfo> some, TimeRange part) {
    if (ranges.isEmpty() || ranges.get(0).intersect(part).isEmpty()) {
      return Cursor.of(List.of());
    }
    TimeRange range = ranges.get(0).intersect(part);
    List<SeriesRead> reads = new ArrayList<>();
    for (ContainerInfo series : some) {
      Optional<List<String>> columns = Optional.of(layoutOf(series).names());
      reads.add(new SeriesRead(series.name(), range, columns, table.asOf()));
    }
    return table
        .store()
        .read(reads)
        .map(
            chunk -> {
              ContainerInfo series = some.get(chunk.index());
              return new Found(series, filtered(series, layoutOf(series), chunk.readings()));
            })
        .filter(found -> !found.readings.isEmpty());
  }

  private Batch filtered(ContainerInfo series, SeriesLayout layout, Batch batch) {
    rowsRead += batch.size();
    if (conditions.isEmpty()) {
      return batch;
    }
    int[] kept = matching(layout.rows(series.name(), batch));
    return kept.length == batch.size() ? batch : batch.select(kept);
  }

  private static TimeRange timeRange(Range<Allowed.Scalar> range) {
    Instant from = (Instant) range.lowerEndpoint().value();
    Instant to = (Instant) range.upperEndpoint().value();
    return new TimeRange(
        range.lowerBoundType() == BoundType.CLOSED ? from : from.plusNanos(1),
        range.upperBoundType() == BoundType.OPEN ? to : to.plusNanos(1));
  }
}
