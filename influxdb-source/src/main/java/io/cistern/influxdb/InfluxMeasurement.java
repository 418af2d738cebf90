package io.cistern.influxdb;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.datastream.source.RemoteDatabase;
import io.cistern.datastream.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** An InfluxDB measurement. Names reach InfluxQL only in quotes, and values only bound. */
final class InfluxMeasurement implements RemoteDatabase.RemoteTable {
  private static final Set<String> NUMBERS = Set.of("float", "integer", "unsigned");

  private final InfluxServer server;
  private final Source.External source;
  private final String database;
  private final Map<String, String> fields = new TreeMap<>();

  InfluxMeasurement(InfluxServer server, Source.External source, String database) {
    this.server = server;
    this.source = source;
    this.database = database;
    show("FIELD").forEach(row -> fields.put(row.get(0), Iterables.getLast(row)));
    if (fields.isEmpty()) {
      // Unlike a list of keys, this fails for a database that does not exist.
      server.query(database, "SHOW RETENTION POLICIES", Map.of(), JsonParser::skipChildren);
    } else if (!source.where().isEmpty()) {
      List<String> tags = Lists.transform(show("TAG"), row -> row.get(0));
      for (String tag : source.where().keySet()) {
        if (!tags.contains(tag)) {
          throw refusal("it has no tag '" + tag + "', only " + tags);
        }
      }
    }
  }

  private List<List<String>> show(String kind) {
    List<List<String>> rows = new ArrayList<>();
    server.query(
        database,
        "SHOW " + kind + " KEYS FROM " + quote(source.table()),
        Map.of(),
        row -> rows.add(List.of(row.readValueAs(String[].class))));
    return rows;
  }

  @Override
  public Optional<Set<String>> columns() {
    return fields.isEmpty()
        ? Optional.empty()
        : Optional.of(Maps.filterValues(fields, NUMBERS::contains).keySet());
  }

  @Override
  public Optional<String> sequence() {
    return Optional.empty();
  }

  @Override
  public RemoteDatabase.Page fetch(
      long from, long to, List<String> columns, Order order, int limit) {
    StringJoiner selected = new StringJoiner(", ", "SELECT ", " FROM " + quote(source.table()));
    for (String column : columns) {
      if (!fields.isEmpty() && !NUMBERS.contains(fields.getOrDefault(column, ""))) {
        throw refusal("it has no numeric field '" + column + "', only " + fields);
      }
      selected.add(quote(column) + "::field");
    }
    StringBuilder statement =
        new StringBuilder(selected + " WHERE time >= " + from + " AND time < " + to);
    Map<String, String> values = new HashMap<>();
    source
        .where()
        .forEach(
            (tag, value) -> {
              String parameter = "p" + values.size();
              values.put(parameter, value);
              statement.append(" AND ").append(quote(tag)).append("::tag = $").append(parameter);
            });
    statement.append(order == Order.ASCENDING ? "" : " ORDER BY time DESC");
    statement.append(" LIMIT ").append(limit);
    Batch rows = RemoteDatabase.newBatch(columns);
    boolean partial = server.query(database, statement.toString(), values, row -> add(row, rows));
    return new RemoteDatabase.Page(rows, partial || rows.size() >= limit);
  }

  private static void add(JsonParser row, Batch rows) throws IOException {
    row.nextToken();
    rows.addTime(row.getLongValue());
    for (int i = 0; row.nextToken() != JsonToken.END_ARRAY; i++) {
      if (row.currentToken() == JsonToken.VALUE_NULL) {
        rows.column(i).addNull();
      } else {
        rows.column(i).addDouble(row.getDoubleValue());
      }
    }
  }

  private CisternException refusal(String cause) {
    return new CisternException("Cannot use " + source + ": " + cause);
  }

  private static String quote(String name) {
    return '"' + name.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }
}
