package io.cistern.datastream.source;

import com.google.common.collect.ImmutableMap;
import io.cistern.CisternException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
   * @param retentionPolicies those of InfluxDB to read; empty for the default one
   * @param seriesBy the columns or tags that tell series apart, if they are not to be looked for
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
      Map<String, String> where,
      List<String> retentionPolicies,
      Optional<List<String>> seriesBy,
      RowRules rules)
      implements Source {
    public External {
      where = ImmutableMap.copyOf(where);
      retentionPolicies = List.copyOf(retentionPolicies);
      seriesBy = seriesBy.map(List::copyOf);
    }

    /** Creates a source in the default retention policy, with strict rules. */
    public External(
        String store,
        String database,
        String table,
        String column,
        String time,
        String timeUnit,
        ZoneId zone,
        String orderBy,
        Map<String, String> where) {
      this(
          store,
          database,
          table,
          column,
          time,
          timeUnit,
          zone,
          orderBy,
          where,
          List.of(),
          Optional.empty(),
          RowRules.STRICT);
    }

    /** Returns this source with more conditions. */
    public External narrowed(Map<String, String> conditions) {
      Map<String, String> all = new LinkedHashMap<>(where);
      all.putAll(conditions);
      return new External(
          store,
          database,
          table,
          column,
          time,
          timeUnit,
          zone,
          orderBy,
          all,
          retentionPolicies,
          seriesBy,
          rules);
    }

    /** Returns an error that names this source. */
    public CisternException refusal(String cause) {
      return new CisternException("Cannot use " + this + ": " + cause);
    }

    @Override
    public String toString() {
      return table + " in the store " + store;
    }
  }
}
