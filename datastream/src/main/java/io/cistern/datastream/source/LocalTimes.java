package io.cistern.datastream.source;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.internal.text.RepeatedHour;
import io.cistern.internal.text.RepeatedHour.Neighbour;
import io.cistern.internal.text.RepeatedHour.Pass;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Moves rows from the local times that a source holds to UTC, keeping their order by time and
 * leaving out those beyond a range.
 *
 * <p>The rows of the hour that repeats in autumn are gathered, and placed by {@link RepeatedHour}.
 */
final class LocalTimes extends AbstractIterator<Batch> {
  private final Iterator<Batch> pages;
  private final RemoteDatabase.RemoteTable table;
  private final List<String> columns;
  private final Source.External source;
  private final ZoneRules rules;
  private final TimeRange range;
  private final Order order;

  private Batch page = new Batch();
  private int row;

  /** Any column of the pages beyond the given ones holds the order of writing. */
  LocalTimes(
      Iterator<Batch> pages,
      ExternalSource external,
      List<String> columns,
      TimeRange range,
      Order order) {
    this.pages = pages;
    this.table = external.table();
    this.columns = columns;
    this.source = external.source();
    this.rules = external.zone();
    this.range = range;
    this.order = order;
  }

  @Override
  protected @Nullable Batch computeNext() {
    while (hasRow()) {
      LocalDateTime local =
          LocalDateTime.ofInstant(Nanos.toInstant(page.time(row)), ZoneOffset.UTC);
      ZoneOffsetTransition change = rules.getTransition(local);
      Batch moved = change == null ? plainRun(local) : atChange(change, local);
      long from = range.fromNanos();
      long to = range.toNanos();
      int[] wanted =
          IntStream.range(0, moved.size())
              .filter(i -> moved.time(i) >= from && moved.time(i) < to)
              .toArray();
      if (wanted.length > 0) {
        Batch kept = wanted.length == moved.size() ? moved : moved.select(wanted);
        return values(kept);
      }
    }
    return endOfData();
  }

  private boolean hasRow() {
    if (row == page.size() && pages.hasNext()) {
      page = pages.next();
      row = 0;
    }
    return row < page.size();
  }

  /** Takes the rows of this page that lie between the same two changes of the clocks. */
  private Batch plainRun(LocalDateTime local) {
    ZoneOffset offset = rules.getOffset(local);
    Instant instant = local.toInstant(offset);
    ZoneOffsetTransition before = rules.previousTransition(instant.plusNanos(1));
    ZoneOffsetTransition after = rules.nextTransition(instant);
    Batch run =
        take(
            before == null ? Long.MIN_VALUE : end(before),
            after == null ? Long.MAX_VALUE : start(after));
    for (int i = 0; i < run.size(); i++) {
      run.times()[i] -= nanos(offset);
    }
    return run;
  }

  private Batch atChange(ZoneOffsetTransition change, LocalDateTime local) {
    Batch rows = new Batch();
    while (hasRow() && page.time(row) >= start(change) && page.time(row) < end(change)) {
      Batch part = take(start(change), end(change));
      rows.addAll(part, 0, part.size());
    }
    Duration length = change.getDuration().abs();
    TimeRange affected =
        new TimeRange(change.getInstant().minus(length), change.getInstant().plus(length));
    Batch valued = DistinctRows.withValues(rows);
    if (range.intersect(affected).isEmpty()
        || valued.isEmpty()
        || (change.isGap() && source.rules().skipBadTimes())) {
      return rows.slice(0, 0);
    }
    if (change.isGap()) {
      throw source.refusal(
          "it holds the time %s, which does not exist in %s. To leave such rows out, set"
                  .formatted(local, source.zone())
              + " 'on_bad_time: skip'");
    }
    // Rows without a value count only where the others do not show the clocks going back:
    // in 01:00 NULL, 01:30 NULL, 01:00 4, 01:30 5, they put 4 and 5 into the second pass.
    Batch written = asWritten(valued, local);
    Batch placed = place(written.isRising() ? asWritten(rows, local) : written, change, local);
    Batch rising = placed.select(placed.timeOrder());
    return order == Order.ASCENDING ? rising : rising.reversed();
  }

  private Batch asWritten(Batch rows, LocalDateTime local) {
    boolean sequenced = rows.columns().size() > columns.size();
    return values(rows).select(sequenced ? orderOfWriting(rows) : likelyOrder(rows, local));
  }

  /** Moves the rows of a repeated hour to UTC. A duplicate stays with the row that it repeats. */
  private Batch place(Batch written, ZoneOffsetTransition change, LocalDateTime local) {
    boolean mayConflict = source.rules().onConflict() != RowRules.OnConflict.ERROR;
    List<Pass> passes =
        RepeatedHour.settle(
                Arrays.copyOf(written.times(), written.size()),
                i ->
                    written.time(i) == written.time(i - 1)
                        && (mayConflict || DistinctRows.sameNumbers(written, i - 1, i)),
                neighbour(change))
            .orElseThrow(() -> ambiguous(local));
    long[] times = written.times();
    for (int i = 0; i < passes.size(); i++) {
      times[i] =
          switch (passes.get(i)) {
            case FIRST -> times[i] - nanos(change.getOffsetBefore());
            case SECOND -> times[i] - nanos(change.getOffsetAfter());
            case DUPLICATE -> times[i - 1];
          };
    }
    return written;
  }

  private Batch values(Batch rows) {
    return rows.withColumns(rows.columns().subList(0, columns.size()));
  }

  /** Asks the table, since the answer must not depend on the range that is being read. */
  private Neighbour neighbour(ZoneOffsetTransition change) {
    if (hasRows(TimeRange.ALL.fromNanos(), start(change))) {
      return Neighbour.EARLIER_ROW_BEFORE;
    }
    return hasRows(end(change), TimeRange.ALL.toNanos())
        ? Neighbour.LATER_ROW_AFTER
        : Neighbour.NONE;
  }

  private boolean hasRows(long from, long to) {
    return !table.fetch(from, to, columns, Order.ASCENDING, 1).rows().isEmpty();
  }

  /**
   * Orders rows whose order of writing is unknown: one for each time, and then the second of each
   * time that has two. That is safe only if the two are equal.
   */
  private int[] likelyOrder(Batch rows, LocalDateTime local) {
    Map<Long, Integer> firsts = new TreeMap<>();
    Map<Long, Integer> seconds = new TreeMap<>();
    for (int i = 0; i < rows.size(); i++) {
      Integer first = firsts.putIfAbsent(rows.time(i), i);
      if (first != null) {
        if (!DistinctRows.sameNumbers(rows, first, i)) {
          throw ambiguous(local);
        }
        seconds.put(rows.time(i), i);
      }
    }
    return Ints.concat(Ints.toArray(firsts.values()), Ints.toArray(seconds.values()));
  }

  private CisternException ambiguous(LocalDateTime local) {
    return source.refusal(
        "it cannot be told which of its rows near %s came before the clocks went back in %s."
                .formatted(local, source.zone())
            + " Name a column that rises as rows are written with 'order_by'");
  }

  private static int[] orderOfWriting(Batch rows) {
    Vector sequence = rows.column(rows.columns().size() - 1);
    return IntStream.range(0, rows.size())
        .boxed()
        .sorted(Comparator.comparingDouble(sequence::getDouble))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  /** Returns the next rows of this page whose stored time is within the bounds. */
  private Batch take(long from, long to) {
    int first = row;
    do {
      row++;
    } while (row < page.size() && page.time(row) >= from && page.time(row) < to);
    return page.slice(first, row);
  }

  /** Returns the first of the local times that a change skips or repeats. */
  private static long start(ZoneOffsetTransition change) {
    return stored(Comparators.min(change.getDateTimeBefore(), change.getDateTimeAfter()));
  }

  private static long end(ZoneOffsetTransition change) {
    return stored(Comparators.max(change.getDateTimeBefore(), change.getDateTimeAfter()));
  }

  private static long stored(LocalDateTime local) {
    return Nanos.of(local.toInstant(ZoneOffset.UTC));
  }

  static long nanos(ZoneOffset offset) {
    return offset.getTotalSeconds() * Nanos.PER_SECOND;
  }
}
