package io.cistern.segment;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.CorruptDataException;
import io.cistern.column.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The history cell beside a packed segment: a segment with a row for each version, holding its
 * arrival and writer. Values are kept only for instants with several versions, since those of the
 * others are in the packed segment already.
 */
final class PackedHistory {
  private PackedHistory() {}

  static Batch of(Batch versions) {
    if (versions.isRising()) {
      // No instant has several versions, and a segment leaves out a column of nulls.
      return versions.withColumns(versions.columns().subList(0, VersionLog.OWN_COLUMNS));
    }
    List<Vector> columns = new ArrayList<>(versions.columns());
    for (int c = VersionLog.OWN_COLUMNS; c < columns.size(); c++) {
      Vector all = columns.get(c);
      Vector revised = new Vector(all.name(), all.type());
      for (int row = 0; row < versions.size(); row++) {
        if (isOnlyVersion(versions, row)) {
          revised.addNull();
        } else {
          revised.addFrom(all, row);
        }
      }
      columns.set(c, revised);
    }
    return versions.withColumns(columns);
  }

  static Batch restore(Batch current, Segment history, Map<String, ColumnType> wanted) {
    Batch versions = LiveSegments.decode(history, wanted);
    List<Vector> columns = new ArrayList<>(versions.columns().subList(0, VersionLog.OWN_COLUMNS));
    wanted.forEach((name, type) -> columns.add(new Vector(name, type)));
    for (int row = 0, instant = -1; row < versions.size(); row++) {
      if (row == 0 || versions.time(row) != versions.time(row - 1)) {
        instant++;
      }
      if (instant >= current.size() || current.time(instant) != versions.time(row)) {
        throw new CorruptDataException("a history cell does not match its packed segment", 0);
      }
      for (int c = VersionLog.OWN_COLUMNS; c < columns.size(); c++) {
        if (isOnlyVersion(versions, row)) {
          columns.get(c).addFrom(current.column(c - VersionLog.OWN_COLUMNS), instant);
        } else {
          columns.get(c).addFrom(versions.column(c), row);
        }
      }
    }
    return versions.withColumns(columns);
  }

  private static boolean isOnlyVersion(Batch versions, int row) {
    long time = versions.time(row);
    return (row == 0 || versions.time(row - 1) != time)
        && (row == versions.size() - 1 || versions.time(row + 1) != time);
  }
}
