package io.cistern.mysql;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Names;
import io.cistern.datastream.source.RemoteDatabase;
import io.cistern.datastream.source.RowRules;
import io.cistern.datastream.source.SeriesNames;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A MySQL table. Names reach SQL only in quotes, and values only as bound parameters. */
final class MySqlTable implements RemoteDatabase.RemoteTable {
  private static final Set<Integer> TIMES = Set.of(Types.TIMESTAMP, Types.DATE);
  private static final Set<Integer> WHOLE =
      Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT);
  private static final Set<Integer> NUMBERS =
      Sets.union(WHOLE, Set.of(Types.REAL, Types.FLOAT, Types.DOUBLE, Types.DECIMAL));
  private static final Set<Integer> TEXTS =
      Set.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB);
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
  private final Map<String, String> typeNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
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
    if (!source.retentionPolicies().isEmpty()) {
      throw source.refusal("only InfluxDB has a 'retention_policy'");
    }
    if (source.time().isEmpty()) {
      throw source.refusal("name its time column with 'time'");
    }
    this.dated = TIMES.contains(typeOf(source.time()));
    Long step = TICKS.get(dated ? "us" : source.timeUnit());
    if (step == null || !(dated || WHOLE.contains(typeOf(source.time())))) {
      throw source.refusal(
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
      String typeName = String.valueOf(columns.getColumnTypeName(i));
      typeNames.put(columns.getColumnLabel(i), typeName);
      types.put(
          columns.getColumnLabel(i),
          typeName.equals("BIT") ? Types.BIGINT : columns.getColumnType(i));
      counter = columns.isAutoIncrement(i) ? columns.getColumnLabel(i) : counter;
    }
    return Optional.ofNullable(counter);
  }

  /** MySQL would compare a numeric column with any word as if that were 0. */
  private Object bound(String column, String value) {
    if (!NUMBERS.contains(typeOf(column))) {
      return value;
    }
    String number = Map.of("true", "1", "false", "0").getOrDefault(Names.fold(value), value);
    return Rational.parse(number)
        .orElseThrow(
            () -> source.refusal("its column '" + column + "' holds numbers, not '" + value + "'"))
        .toDecimal();
  }

  @Override
  public Optional<Set<String>> columns() {
    return Optional.of(
        ImmutableSortedSet.copyOf(
            String.CASE_INSENSITIVE_ORDER, Sets.filter(types.keySet(), this::givesNumbers)));
  }

  private boolean givesNumbers(String column) {
    return NUMBERS.contains(typeOf(column)) || isParsed(column);
  }

  private boolean isParsed(String column) {
    return source.rules().onText() == RowRules.OnText.PARSE
        && column.equalsIgnoreCase(source.column())
        && TEXTS.contains(typeOf(column));
  }

  @Override
  public List<String> textColumns() {
    return types.keySet().stream()
        .filter(column -> TEXTS.contains(typeOf(column)) && !isParsed(column))
        .toList();
  }

  /** The server converts a TIMESTAMP to the connection's zone, which is UTC. */
  @Override
  public boolean holdsInstants() {
    return "TIMESTAMP".equals(typeNames.get(source.time()));
  }

  @Override
  public Optional<String> sequence() {
    return sequence;
  }

  @Override
  public RemoteDatabase.Page fetch(
      long from, long to, List<String> columns, Order order, int limit) {
    List<String> texts = textColumns();
    checkNumeric(columns.get(0));
    columns.stream().filter(column -> !texts.contains(column)).forEach(this::checkNumeric);
    String direction = order == Order.ASCENDING ? "" : " DESC";
    boolean clocksChange = !holdsInstants() && !source.zone().getRules().isFixedOffset();
    String sql =
        "SELECT "
            + ticks(quote(source.time()))
            + ", "
            + selected(columns)
            + rows(clocksChange ? Optional.empty() : Optional.of(columns.get(0)))
            + " ORDER BY "
            + quote(source.time())
            + direction
            + sequence
                .filter(column -> source.rules().onConflict().needsOrderOfWriting())
                .map(column -> ", " + quote(column) + direction)
                .orElse("")
            + " LIMIT "
            + limit;
    Batch rows = server.query(sql, values(from, to), result -> read(result, columns));
    return new RemoteDatabase.Page(rows, rows.size() == limit);
  }

  @Override
  public List<String> seriesColumns(long from, long to) {
    Set<String> candidates = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    candidates.addAll(types.keySet());
    List.of(source.time(), source.column(), sequence.orElse("")).forEach(candidates::remove);
    source.where().keySet().forEach(candidates::remove);
    if (candidates.isEmpty()) {
      return List.of();
    }
    Set<String> found =
        server.query(
            "SHOW INDEX FROM " + table,
            List.of(),
            keys -> SeriesColumns.indexedWith(source.time(), keys));
    List<String> labels =
        candidates.stream()
            .filter(column -> TEXTS.contains(typeOf(column)) || WHOLE.contains(typeOf(column)))
            .toList();
    labels.stream().filter(SeriesNames::isIdentity).forEach(found::add);
    if (!found.containsAll(labels)) {
      String sample =
          "SELECT %s%s ORDER BY %s LIMIT %s"
              .formatted(
                  selected(labels),
                  rows(Optional.of(source.column())),
                  quote(source.time()),
                  SeriesColumns.SAMPLE_ROWS);
      found.addAll(
          server.query(sample, values(from, to), rows -> SeriesColumns.takingTurns(labels, rows)));
    }
    return candidates.stream().filter(found::contains).toList();
  }

  @Override
  public List<RemoteDatabase.Series> series(List<String> by, long from, long to) {
    String time = ticks(quote(source.time()));
    String sql =
        "SELECT MIN(%s), MAX(%s)%s%s%s"
            .formatted(
                time,
                time,
                by.isEmpty() ? "" : ", " + selected(by),
                rows(Optional.of(source.column())),
                by.isEmpty() ? "" : " GROUP BY " + selected(by));
    return server.query(sql, values(from, to), rows -> readSeries(rows, by));
  }

  private List<RemoteDatabase.Series> readSeries(ResultSet rows, List<String> by)
      throws SQLException {
    List<RemoteDatabase.Series> all = new ArrayList<>();
    while (rows.next()) {
      Map<String, String> labels = new LinkedHashMap<>();
      for (int i = 0; i < by.size(); i++) {
        String label = rows.getString(i + 3);
        if (label != null) {
          labels.put(by.get(i), label);
        }
      }
      if (rows.getObject(1) != null) {
        all.add(new RemoteDatabase.Series(labels, rows.getLong(1) * tick, rows.getLong(2) * tick));
      }
    }
    return all;
  }

  /** A row whose time is NULL or 0000-00-00 lies in no range, so no read would ever meet it. */
  @Override
  public void checkNothingIsHidden(long from, long to) {
    String sql =
        "SELECT 1 FROM %s WHERE %s IS NULL AND %s IS NOT NULL%s LIMIT 1"
            .formatted(table, ticks(quote(source.time())), quote(source.column()), where());
    if (!source.rules().skipBadTimes() && server.query(sql, conditions, ResultSet::next)) {
      throw badTime();
    }
  }

  private CisternException badTime() {
    return source.refusal(
        "its column '%s' is NULL or holds a date that does not exist. To leave such rows out, set"
                .formatted(source.time())
            + " 'on_bad_time: skip'");
  }

  private String where() {
    return source.where().keySet().stream()
        .map(key -> " AND " + quote(key) + " = ?")
        .collect(Collectors.joining());
  }

  /** The server counts the microseconds, so that the client's own zone cannot come into it. */
  private String ticks(String time) {
    return dated ? "TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', " + time + ")" : time;
  }

  /** A BIT arrives as bytes unless it is used as a number. */
  private String selected(List<String> columns) {
    columns.forEach(this::typeOf);
    return columns.stream()
        .map(column -> quote(column) + ("BIT".equals(typeNames.get(column)) ? " + 0" : ""))
        .collect(Collectors.joining(", "));
  }

  /** Returns the FROM and WHERE clauses, whose parameters are the {@link #values}. */
  private String rows(Optional<String> notNull) {
    String time = quote(source.time());
    String bound = dated ? "CAST(? AS DATETIME(6))" : "?";
    StringBuilder sql =
        new StringBuilder(
            " FROM %s WHERE %s >= %s AND %s < %s".formatted(table, time, bound, time, bound));
    notNull.ifPresent(column -> sql.append(" AND ").append(quote(column)).append(" IS NOT NULL"));
    if (source.rules().skipBadTimes()) {
      sql.append(" AND ").append(ticks(time)).append(" IS NOT NULL");
    } else if (notNull.isEmpty()) {
      // A bad date is no fault in a row that has no value.
      sql.append(
          " AND (%s IS NOT NULL OR %s IS NOT NULL)".formatted(quote(source.column()), ticks(time)));
    }
    return sql + where();
  }

  private List<Object> values(long from, long to) {
    List<Object> values = new ArrayList<>(List.of(boundary(from), boundary(to)));
    values.addAll(conditions);
    return values;
  }

  private Object boundary(long nanos) {
    long ticks = LongMath.divide(nanos, tick, RoundingMode.CEILING);
    return dated ? LITERAL.format(Nanos.toInstant(ticks * tick)) : (Object) ticks;
  }

  private Batch read(ResultSet rows, List<String> columns) throws SQLException {
    Batch batch = RemoteDatabase.newBatch(columns, textColumns());
    int[] kinds =
        columns.stream()
            .mapToInt(this::typeOf)
            .map(type -> TEXTS.contains(type) ? Types.VARCHAR : type)
            .toArray();
    while (rows.next()) {
      batch.addTime(rows.getLong(1) * tick);
      if (rows.wasNull()) {
        throw badTime();
      }
      for (int i = 0; i < kinds.length; i++) {
        if (kinds[i] == Types.VARCHAR) {
          addText(rows.getString(i + 2), batch.column(i));
          continue;
        }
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

  private static void addText(@Nullable String text, Vector column) {
    if (text == null || column.type() == ColumnType.STRING) {
      column.add(text);
    } else {
      RowRules.numberIn(text).ifPresentOrElse(column::addDouble, column::addNull);
    }
  }

  private void checkNumeric(String column) {
    if (!givesNumbers(column)) {
      throw source.refusal("its column '" + column + "' holds no numbers");
    }
  }

  private int typeOf(String column) {
    Integer type = types.get(column);
    if (type == null) {
      throw source.refusal("it has no column '" + column + "', only " + types.keySet());
    }
    return type;
  }

  private static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
