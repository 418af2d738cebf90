package io.cistern.mysql;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.cistern.container.Names;
import io.cistern.datastream.source.SeriesNames;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The signs that a column tells a table's series apart, which SQL has no way to declare. */
final class SeriesColumns {
  /** How many rows {@link #takingTurns} needs to see. */
  static final int SAMPLE_ROWS = 2000;

  private static final double STEADY_SHARE = 0.8;

  private SeriesColumns() {}

  /**
   * Reads the result of SHOW INDEX. Returns the columns that share a unique key with the time, and
   * those that come before it in another index.
   */
  static Set<String> indexedWith(String time, ResultSet indexes) throws SQLException {
    Map<String, List<String>> keys = new LinkedHashMap<>();
    Set<String> unique = new HashSet<>();
    while (indexes.next()) {
      String key = indexes.getString("Key_name");
      keys.computeIfAbsent(key, name -> new ArrayList<>())
          .add(Names.fold(String.valueOf(indexes.getString("Column_name"))));
      if (indexes.getInt("Non_unique") == 0) {
        unique.add(key);
      }
    }
    Set<String> found = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    keys.forEach(
        (key, columns) -> {
          int place = columns.indexOf(Names.fold(time));
          if (place >= 0 && unique.contains(key)) {
            found.addAll(columns);
          } else if (place >= 0) {
            columns.stream().limit(place).filter(c -> !SeriesNames.isRemark(c)).forEach(found::add);
          }
        });
    return found;
  }

  /** Reads rows in time order, and returns the columns whose values take turns: a, b, a, b. */
  static List<String> takingTurns(List<String> columns, ResultSet rows) throws SQLException {
    ListMultimap<String, String> values = ArrayListMultimap.create();
    while (rows.next()) {
      for (int i = 0; i < columns.size(); i++) {
        values.put(columns.get(i), String.valueOf(rows.getString(i + 1)));
      }
    }
    return columns.stream()
        .filter(column -> !SeriesNames.isRemark(column) && takeTurns(values.get(column)))
        .toList();
  }

  /** Of n values that take turns, each comes again n rows later, and not in the next row. */
  private static boolean takeTurns(List<String> values) {
    int kinds = new HashSet<>(values).size();
    long steady =
        IntStream.range(kinds, values.size())
            .filter(row -> values.get(row).equals(values.get(row - kinds)))
            .filter(row -> !values.get(row).equals(values.get(row - 1)))
            .count();
    return kinds > 1
        && values.size() >= 2 * kinds
        && steady >= STEADY_SHARE * (values.size() - kinds);
  }
}
