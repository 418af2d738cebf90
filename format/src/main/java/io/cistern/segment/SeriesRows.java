package io.cistern.segment;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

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
