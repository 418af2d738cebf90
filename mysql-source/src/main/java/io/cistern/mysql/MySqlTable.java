package io.cistern.mysql;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.datastream.source.RemoteDatabase;
import io.cistern.datastream.source.Source;
import io.cistern.formula.Rational;
import io.cistern.internal.number.Numbers;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A MySQL table. Names reach SQL only in quotes, and values only as bound parameters. */
final class MySqlTable implements RemoteDatabase.RemoteTable {
  private static final Set<Integer> TIMES = Set.of(Types.TIMESTAMP, Types.DATE);
  private static final Set<Integer> WHOLE =
      Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT);
  private static final Set<Integer> NUMBERS =
      Sets.union(WHOLE, Set.of(Types.REAL, Types.FLOAT, Types.DOUBLE, Types.DECIMAL));
  private static final Map<String, Long> TICKS =
      Map.of("s", Nanos.PER_SECOND, "ms", Nanos.PER_MILLI, "us", 1000L, "ns", 1L);
  private static final DateTimeFormatter LITERAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** Runs a statement with its bound values. */
  interface Queries {
    <T> T query(String sql, List<Object> values, Reader<T> reader);
  }

  /** Turns a result into a value. */
  interface Reader<T> {
    T read(ResultSet rows) throws SQLException;
  }

  private final Queries server;
  private final Source.External source;
  private final String table;
  private final Map<String, Integer> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Object> conditions = new ArrayList<>();
  private final Optional<String> sequence;
  private final boolean dated;

  /** The nanoseconds in one step of the time, as it is selected. */
  private final long tick;

  MySqlTable(Queries server, Source.External source, Optional<String> database) {
    this.server = server;
    this.source = source;
    this.table = database.map(name -> quote(name) + ".").orElse("") + quote(source.table());
    Optional<String> counter =
        server.query("SELECT * FROM " + table + " LIMIT 0", List.of(), this::learnColumns);
    if (source.time().isEmpty()) {
      throw refusal("name its time column with 'time'");
    }
    this.dated = TIMES.contains(typeOf(source.time()));
    Long step = TICKS.get(dated ? "us" : source.timeUnit());
    if (step == null || !(dated || WHOLE.contains(typeOf(source.time())))) {
      throw refusal(
          "its column '%s' must be a DATETIME, a TIMESTAMP, a DATE, or a whole number with a"
                  .formatted(source.time())
              + " time_unit of s, ms, us or ns");
    }
    this.tick = step;
    this.sequence = source.orderBy().isEmpty() ? counter : Optional.of(source.orderBy());
    sequence.ifPresent(this::checkNumeric);
    source.where().forEach((column, value) -> conditions.add(bound(column, value)));
  }

  /** Fills in the types, and returns the AUTO_INCREMENT column. */
  private Optional<String> learnColumns(ResultSet rows) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    String counter = null;
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      types.put(columns.getColumnLabel(i), columns.getColumnType(i));
      counter = columns.isAutoIncrement(i) ? columns.getColumnLabel(i) : counter;
    }
    return Optional.ofNullable(counter);
  }

  /** MySQL would compare a numeric column with any word as if that were 0. */
  private Object bound(String column, String value) {
    if (!NUMBERS.contains(typeOf(column))) {
      return value;
    }
    String number = Map.of("true", "1", "false", "0").getOrDefault(value, value);
    return Rational.parse(number)
        .orElseThrow(
            () -> refusal("its column '" + column + "' holds numbers, not '" + value + "'"))
        .toDecimal();
  }

  @Override
  public Optional<Set<String>> columns() {
    return Optional.of(
        ImmutableSortedSet.copyOf(
            String.CASE_INSENSITIVE_ORDER, Maps.filterValues(types, NUMBERS::contains).keySet()));
  }

  @Override
  public Optional<String> sequence() {
    return sequence;
  }

  @Override
  public RemoteDatabase.Page fetch(
      long from, long to, List<String> columns, Order order, int limit) {
    columns.forEach(this::checkNumeric);
    String time = quote(source.time());
    String bound = dated ? "CAST(? AS DATETIME(6))" : "?";
    // The server counts the microseconds, so that the client's own zone cannot come into it.
    StringBuilder sql =
        new StringBuilder("SELECT ")
            .append(
                dated ? "TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', " + time + ")" : time);
    columns.forEach(column -> sql.append(", ").append(quote(column)));
    sql.append(" FROM %s WHERE %s >= %s AND %s < %s".formatted(table, time, bound, time, bound));
    sql.append(" AND ").append(quote(columns.get(0))).append(" IS NOT NULL");
    source.where().keySet().forEach(key -> sql.append(" AND ").append(quote(key)).append(" = ?"));
    sql.append(" ORDER BY ").append(time).append(order == Order.ASCENDING ? "" : " DESC");
    sql.append(" LIMIT ").append(limit);
    List<Object> values = new ArrayList<>(List.of(boundary(from), boundary(to)));
    values.addAll(conditions);
    Batch rows = server.query(sql.toString(), values, result -> read(result, columns));
    return new RemoteDatabase.Page(rows, rows.size() == limit);
  }

  private Object boundary(long nanos) {
    long ticks = LongMath.divide(nanos, tick, RoundingMode.CEILING);
    return dated ? LITERAL.format(Nanos.toInstant(ticks * tick)) : (Object) ticks;
  }

  private Batch read(ResultSet rows, List<String> columns) throws SQLException {
    Batch batch = RemoteDatabase.newBatch(columns);
    int[] kinds = columns.stream().mapToInt(this::typeOf).toArray();
    while (rows.next()) {
      batch.addTime(rows.getLong(1) * tick);
      if (rows.wasNull()) {
        throw refusal("its column '" + source.time() + "' holds a date that does not exist");
      }
      for (int i = 0; i < kinds.length; i++) {
        double value =
            kinds[i] == Types.REAL ? Numbers.widen(rows.getFloat(i + 2)) : rows.getDouble(i + 2);
        if (rows.wasNull()) {
          batch.column(i).addNull();
        } else {
          batch.column(i).addDouble(value);
        }
      }
    }
    return batch;
  }

  private void checkNumeric(String column) {
    if (!NUMBERS.contains(typeOf(column))) {
      throw refusal("its column '" + column + "' holds no numbers");
    }
  }

  private int typeOf(String column) {
    Integer type = types.get(column);
    if (type == null) {
      throw refusal("it has no column '" + column + "', only " + types.keySet());
    }
    return type;
  }

  private CisternException refusal(String cause) {
    return new CisternException("Cannot use " + source + ": " + cause);
  }

  private static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
