package io.cistern.segment;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Stored rows of one series that may hold the same instants, as a month's row and its hours' do
 * once the series has changed to shorter rows. Their versions merge by arrival. Immutable.
 */
public final class SeriesRows {
  private final List<SeriesRow> rows;

  /** Takes rows, with their history cells, in the order of their keys. */
  public SeriesRows(List<SeriesRow> rows) {
    this.rows = new ArrayList<>(rows);
    this.rows.removeIf(SeriesRow::isEmpty);
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  /** Returns the segments that may hold a time from {@code from} up to, but without, {@code to}. */
  public SeriesRows meeting(long from, long to) {
    List<SeriesRow> met = new ArrayList<>(rows.size());
    rows.forEach(row -> met.add(row.meeting(from, to)));
    return new SeriesRows(met);
  }

  /** Does as {@link SeriesRow#read}. */
  public Batch read(Map<String, ColumnType> columns, long asOf) {
    if (rows.size() == 1) {
      return rows.get(0).read(columns, asOf);
    }
    VersionLog log = replay(columns).build();
    return log.filter(version -> log.arrival(version) <= asOf).current();
  }

  /**
   * Returns the readings that are not stored yet, provided that each of the others only repeats
   * values that stand, and that this shows without a {@link #replay}. The readings must be rising,
   * and have just the given columns.
   */
  public Optional<Batch> unstored(Batch readings, Map<String, ColumnType> columns) {
    if (columns.size() != readings.columns().size()
        || rows.size() != 1
        || rows.get(0).apart(Long.MAX_VALUE).isEmpty()) {
      return Optional.empty();
    }
    Batch stored = rows.get(0).read(columns, Long.MAX_VALUE);
    int[] absent = new int[readings.size()];
    int count = 0;
    for (int row = 0, at = 0; row < readings.size(); row++) {
      while (at < stored.size() && stored.time(at) < readings.time(row)) {
        at++;
      }
      if (at == stored.size() || stored.time(at) > readings.time(row)) {
        absent[count++] = row;
      } else if (!repeats(readings, row, stored, at)) {
        return Optional.empty();
      }
    }
    return Optional.of(readings.select(Arrays.copyOf(absent, count)));
  }

  private static boolean repeats(Batch readings, int row, Batch stored, int storedRow) {
    for (int c = 0; c < readings.columns().size(); c++) {
      Vector values = readings.column(c);
      if (!values.isNull(row) && !values.same(row, stored.column(c), storedRow)) {
        return false;
      }
    }
    return true;
  }

  /** Does as {@link SeriesRow#replay}. */
  public VersionLog.Builder replay(Map<String, ColumnType> columns) {
    if (rows.isEmpty()) {
      return new VersionLog.Builder(columns);
    }
    VersionLog.Builder log = rows.get(0).replay(columns);
    for (SeriesRow row : rows.subList(1, rows.size())) {
      log.addByArrival(row.replay(columns).buildWithConfirmations());
    }
    return log;
  }
}
