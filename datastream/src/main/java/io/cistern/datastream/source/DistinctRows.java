package io.cistern.datastream.source;

import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Leaves one row for each instant, of those that have a value. */
record DistinctRows(Source.External source, Order order) {
  private static final int NONE = -1;

  /** Takes rows in the read's order, with all those of an instant in one batch. */
  Batch of(Batch all) {
    Batch rows = withValues(all);
    int[] kept = new int[rows.size()];
    int count = 0;
    int from = 0;
    while (from < rows.size()) {
      int to = from + 1;
      while (to < rows.size() && rows.time(to) == rows.time(from)) {
        to++;
      }
      int chosen = to == from + 1 ? from : choose(rows, from, to);
      if (chosen != NONE) {
        kept[count++] = chosen;
      }
      from = to;
    }
    return count == rows.size() ? rows : rows.select(Arrays.copyOf(kept, count));
  }

  private int choose(Batch rows, int from, int to) {
    // The server may send the rows of an instant in any order, so the other columns break a tie.
    Comparator<Integer> byContent =
        Comparator.<Integer>comparingDouble(rows.column(0)::getDouble)
            .thenComparing(row -> rows.columns().stream().map(c -> c.get(row)).toList().toString());
    List<Integer> sorted = IntStream.range(from, to).boxed().sorted(byContent).toList();
    boolean agree = sorted.stream().allMatch(row -> sameNumbers(rows, from, row));
    boolean oldestFirst = order == Order.ASCENDING;
    return switch (source.rules().onConflict()) {
      case FIRST -> oldestFirst ? from : to - 1;
      case LAST -> oldestFirst ? to - 1 : from;
      case MIN -> sorted.get(0);
      case MAX -> sorted.get(sorted.size() - 1);
      case SKIP -> agree ? sorted.get(0) : NONE;
      case ERROR -> {
        if (!agree) {
          throw severalValues(source, rows.time(from));
        }
        yield sorted.get(0);
      }
    };
  }

  /** Returns the rows whose first column is not null. */
  static Batch withValues(Batch rows) {
    Vector value = rows.column(0);
    return value.hasNulls()
        ? rows.select(IntStream.range(0, rows.size()).filter(row -> !value.isNull(row)).toArray())
        : rows;
  }

  /** Ignores text, since a read without it must find the same points as a backfill with it. */
  static boolean sameNumbers(Batch rows, int row, int other) {
    return rows.columns().stream()
        .allMatch(column -> column.type() == ColumnType.STRING || column.same(row, column, other));
  }

  static CisternException severalValues(Source source, long time) {
    return new CisternException(
        "Cannot use %s: it has several values for %s. Pick one series with 'where', name the"
                .formatted(source, Nanos.toInstant(time))
            + " 'zone' of a local time, or choose a value with 'on_conflict'");
  }
}
