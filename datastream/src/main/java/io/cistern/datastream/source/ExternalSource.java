package io.cistern.datastream.source;

import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import java.time.Duration;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Points on another server: paged, moved to UTC, and one for each instant. */
record ExternalSource(RemoteDatabase.RemoteTable table, Source.External source)
    implements PointSource {
  /** More than any offset, so that a change of the clocks near the range is seen whole. */
  private static final long MARGIN = Duration.ofDays(1).toNanos();

  @Override
  public Optional<Set<String>> columns() {
    return table.columns();
  }

  @Override
  public Cursor<Batch> read(TimeRange range, List<String> columns, Order order) {
    ZoneRules rules = source.zone().getRules();
    boolean fixed = rules.isFixedOffset();
    long shift = fixed ? LocalTimes.nanos(rules.getOffset(range.from())) : 0;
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
    LocalTimes moved = new LocalTimes(pages, this, columns, range, order);
    return Cursor.of(moved, () -> {}).map(this::distinct);
  }

  /** Drops a row that is stored twice, and refuses two rows of one time with different values. */
  private Batch distinct(Batch rows) {
    int[] kept = new int[rows.size()];
    int count = 0;
    for (int row = 0; row < rows.size(); row++) {
      if (row == 0 || rows.time(row) != rows.time(row - 1)) {
        kept[count++] = row;
      } else if (!sameValues(rows, row - 1, row)) {
        throw severalValues(source, rows.time(row));
      }
    }
    return count == rows.size() ? rows : rows.select(Arrays.copyOf(kept, count));
  }

  static boolean sameValues(Batch rows, int row, int other) {
    return rows.columns().stream().allMatch(column -> column.same(row, column, other));
  }

  static CisternException severalValues(Source source, long time) {
    return new CisternException(
        "Cannot use %s: it has several values for %s. Pick one series with 'where', or name the"
                .formatted(source, Nanos.toInstant(time))
            + " 'zone' of a local time");
  }
}
