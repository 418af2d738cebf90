package io.cistern.datastream.source;

import com.google.common.collect.ImmutableMap;
import java.time.ZoneId;
import java.util.Map;

/** The address of stored points. It holds no password. */
public sealed interface Source {
  /** Returns the column that holds the value. */
  String column();

  /** A column of a time series in this store. */
  record Container(String container, String column) implements Source {
    @Override
    public String toString() {
      return "container " + container;
    }
  }

  /**
   * A column of a MySQL table, or a field of an InfluxDB measurement.
   *
   * @param store the server's name in the configuration
   * @param database the database, or empty for the one that the server is configured with
   * @param time the table's time column; empty for InfluxDB
   * @param timeUnit {@code s}, {@code ms}, {@code us} or {@code ns} if that column counts from 1970
   * @param zone the zone or offset of its times
   * @param orderBy a column that rises as rows are written, or empty. It tells apart the two passes
   *     of the hour that repeats in autumn
   * @param where the value that each of some columns or tags must have
   */
  record External(
      String store,
      String database,
      String table,
      String column,
      String time,
      String timeUnit,
      ZoneId zone,
      String orderBy,
      Map<String, String> where)
      implements Source {
    public External {
      where = ImmutableMap.copyOf(where);
    }

    @Override
    public String toString() {
      return table + " in the store " + store;
    }
  }
}
