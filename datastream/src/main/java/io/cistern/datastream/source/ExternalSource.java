package io.cistern.datastream.source;

import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Points on another server: paged, moved to UTC, and one for each instant. */
public final class ExternalSource implements PointSource {
  /** More than any offset, so that a change of the clocks near the range is seen whole. */
  private static final long MARGIN = Duration.ofDays(1).toNanos();

  private final RemoteDatabase.RemoteTable table;
  private final Source.External source;
  private final ZoneRules zone;

  ExternalSource(RemoteDatabase.RemoteTable table, Source.External source) {
    this.table = table;
    this.source = source;
    this.zone = (table.holdsInstants() ? ZoneOffset.UTC : source.zone()).getRules();
    if (source.rules().onConflict().needsOrderOfWriting() && table.sequence().isEmpty()) {
      throw source.refusal(
          "its order of writing is not known. Name a table's column that rises with 'order_by', or"
              + " set 'on_conflict' to min, max or skip");
    }
  }

  RemoteDatabase.RemoteTable table() {
    return table;
  }

  Source.External source() {
    return source;
  }

  /** Returns the rules of the zone in which the table holds its times. */
  ZoneRules zone() {
    return zone;
  }

  @Override
  public Optional<Set<String>> columns() {
    return table.columns();
  }

  /** Returns the tags and the columns of text. */
  public List<String> textColumns() {
    return table.textColumns();
  }

  @Override
  public Cursor<Batch> read(TimeRange range, List<String> columns, Order order) {
    for (String column : columns) {
      if (textColumns().contains(column)) {
        throw source.refusal("its column '" + column + "' holds no numbers");
      }
    }
    return readWithText(range, columns, order);
  }

  /** Reads as {@link #read} does, but any column after the first may be one of text. */
  public Cursor<Batch> readWithText(TimeRange range, List<String> columns, Order order) {
    boolean fixed = zone.isFixedOffset();
    long shift = fixed ? LocalTimes.nanos(zone.getOffset(range.from())) : 0;
    long margin = fixed ? 0 : MARGIN;
    List<String> selected = new ArrayList<>(columns);
    table.sequence().filter(unused -> !fixed).ifPresent(selected::add);
    RemotePages pages =
        new RemotePages(
            table,
            source,
            range.fromNanos() + shift - margin,
            range.toNanos() + shift + margin,
            selected,
            order);
    Iterator<Batch> rows = Iterators.transform(pages, page -> withoutMissing(page, columns.size()));
    return Cursor.of(new LocalTimes(rows, this, columns, range, order), () -> {})
        .map(new DistinctRows(source, order)::of)
        .filter(batch -> !batch.isEmpty());
  }

  /** Turns the values that stand for no value into nulls, in the first columns of a page. */
  private Batch withoutMissing(Batch page, int columnCount) {
    List<Double> missing = source.rules().missing();
    if (missing.isEmpty()) {
      return page;
    }
    List<Vector> columns = new ArrayList<>(page.columns());
    for (int i = 0; i < columnCount; i++) {
      Vector stored = columns.get(i);
      if (stored.type() == ColumnType.DOUBLE) {
        Vector cleaned = new Vector(stored.name(), stored.type());
        for (int row = 0; row < page.size(); row++) {
          if (missing.contains(stored.getDouble(row))) {
            cleaned.addNull();
          } else {
            cleaned.addFrom(stored, row);
          }
        }
        columns.set(i, cleaned);
      }
    }
    return page.withColumns(columns);
  }

  /** Returns the values that some columns or tags have in the rows of a span, once each. */
  public List<Map<String, String>> series(List<String> by, TimeRange span) {
    return table.series(by, stored(span.from()), stored(span.to())).stream()
        .map(RemoteDatabase.Series::labels)
        .toList();
  }

  /**
   * Refuses a span in which two series log side by side, even if never at the same instant. One
   * that follows another, as when a meter was exchanged, continues it.
   */
  public void checkOneSeries(TimeRange span) {
    long from = stored(span.from());
    long to = stored(span.to());
    List<String> by = source.seriesBy().orElseGet(() -> table.seriesColumns(from, to));
    if (by.isEmpty()) {
      return;
    }
    List<RemoteDatabase.Series> all = new ArrayList<>(table.series(by, from, to));
    all.sort(
        Comparator.comparingLong(RemoteDatabase.Series::first)
            .thenComparingLong(RemoteDatabase.Series::last));
    for (int i = 1; i < all.size(); i++) {
      if (all.get(i).first() < all.get(i - 1).last()) {
        Map<String, String> one = all.get(i - 1).labels();
        Map<String, String> other = all.get(i).labels();
        throw source.refusal(
            "it has several series at once, such as %s and %s. Pick one with 'where'. If they are"
                    .formatted(differing(one, other), differing(other, one))
                + " one series, list what does tell series apart in 'series_by', or set that to []");
      }
    }
  }

  private static Map<String, String> differing(Map<String, String> one, Map<String, String> other) {
    return Maps.filterEntries(one, label -> !other.entrySet().contains(label));
  }

  /** Refuses to give up a span if the definition seems to miss points that the server has. */
  public void checkNothingIsLeftBehind(TimeRange span) {
    table.checkNothingIsHidden(stored(span.from()), stored(span.to()));
    if (series(List.of(), TimeRange.ALL).isEmpty()) {
      throw source.refusal(
          "it has no point of '%s'%s at any time. Check the spelling, or take the config out"
              .formatted(
                  source.column(), source.where().isEmpty() ? "" : " where " + source.where()));
    }
  }

  private long stored(Instant time) {
    return Nanos.of(time) + LocalTimes.nanos(zone.getOffset(time));
  }
}
