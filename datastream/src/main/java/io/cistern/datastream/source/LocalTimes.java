package io.cistern.datastream.source;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Comparators;
import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Moves rows from the local times that a source holds to UTC, keeping their order by time and
 * leaving out those beyond a range.
 *
 * <p>The rows of the hour that repeats in autumn are gathered. If their order of writing is known,
 * they take the first offset until their time stops rising. Otherwise a lone row takes the first
 * offset, two equal rows take one each, and two that differ are an error.
 */
final class LocalTimes extends AbstractIterator<Batch> {
  private final Iterator<Batch> pages;
  private final Source.External source;
  private final ZoneRules rules;
  private final TimeRange range;
  private final Order order;
  private final boolean sequenced;
  private Batch page = new Batch();
  private int row;

  /** If {@code sequenced}, the last column of the pages gives the order of writing. */
  LocalTimes(
      Iterator<Batch> pages,
      Source.External source,
      TimeRange range,
      Order order,
      boolean sequenced) {
    this.pages = pages;
    this.source = source;
    this.rules = source.zone().getRules();
    this.range = range;
    this.order = order;
    this.sequenced = sequenced;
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
        return kept.withColumns(
            kept.columns().subList(0, kept.columns().size() - (sequenced ? 1 : 0)));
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
    if (range.intersect(affected).isEmpty()) {
      return rows.slice(0, 0);
    }
    if (change.isGap()) {
      throw refusal("it holds the time " + local + ", which does not exist in " + source.zone());
    }
    Batch written = rows.select(sequenced ? orderOfWriting(rows) : rows.timeOrder());
    long[] stored = written.times().clone();
    int falls = 0;
    for (int i = 0; i < stored.length; i++) {
      boolean fell = i > 0 && stored[i] <= stored[i - 1];
      falls += fell ? 1 : 0;
      if (sequenced ? falls > 1 : fell && !ExternalSource.sameValues(written, i - 1, i)) {
        throw refusal(
            "it cannot be told which of its rows near %s came before the clocks went back in %s."
                    .formatted(local, source.zone())
                + " Name a column that rises as rows are written with 'order_by'");
      }
      boolean second = sequenced ? falls > 0 : fell;
      written.times()[i] -= nanos(second ? change.getOffsetAfter() : change.getOffsetBefore());
    }
    Batch rising = written.select(written.timeOrder());
    return order == Order.ASCENDING ? rising : rising.reversed();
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

  private CisternException refusal(String cause) {
    return new CisternException("Cannot use " + source + ": " + cause);
  }
}
