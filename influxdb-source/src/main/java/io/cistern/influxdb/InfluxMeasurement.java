package io.cistern.influxdb;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultimap;
import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import io.cistern.datastream.source.RemoteDatabase;
import io.cistern.datastream.source.RowRules;
import io.cistern.datastream.source.SeriesNames;
import io.cistern.datastream.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** An InfluxDB measurement. Names reach InfluxQL only in quotes, and values only bound. */
final class InfluxMeasurement implements RemoteDatabase.RemoteTable {
  private static final Set<String> NUMBERS = Set.of("float", "integer", "unsigned");

  private final InfluxServer server;
  private final Source.External source;
  private final String database;

  /** The types of each field. It has several if they differ from shard to shard. */
  private final SetMultimap<String, String> fields = TreeMultimap.create();

  private final List<String> tags;

  /** How to select each tag and each field without numbers. */
  private final Map<String, String> texts = new LinkedHashMap<>();

  private final Map<String, String> parameters = new HashMap<>();
  private final String conditions;

  InfluxMeasurement(InfluxServer server, Source.External source, String database) {
    this.server = server;
    this.source = source;
    this.database = database;
    show("FIELD KEYS FROM " + measurement())
        .forEach(row -> fields.put(row.get(0), Iterables.getLast(row)));
    if (fields.isEmpty() || !source.retentionPolicies().isEmpty()) {
      // Unlike a list of keys, this fails for a database that does not exist.
      List<String> policies = names("RETENTION POLICIES");
      source.retentionPolicies().forEach(name -> require("retention policy", name, policies));
    }
    this.tags = fields.isEmpty() ? List.of() : names("TAG KEYS FROM " + quote(source.table()));
    this.conditions = bindConditions();
    if (holdsNumbers(source.column())
        && hasText(source.column())
        && source.rules().onText() == RowRules.OnText.ERROR) {
      throw source.refusal(
          "its field '%s' has the types %s. Set 'on_text' to skip, or to parse for numbers in text"
              .formatted(source.column(), fields.get(source.column())));
    }
    learnTexts();
  }

  private String bindConditions() {
    StringBuilder all = new StringBuilder();
    source
        .where()
        .forEach(
            (tag, value) -> {
              requireTag(tag);
              String parameter = "p" + parameters.size();
              parameters.put(parameter, value);
              all.append(" AND ").append(quote(tag)).append("::tag = $").append(parameter);
            });
    return all.toString();
  }

  private void learnTexts() {
    for (String field : fields.keySet()) {
      if (!holdsNumbers(field)) {
        texts.put(field, quote(field) + "::field");
      }
    }
    for (String tag : tags) {
      String name = tag;
      while (fields.containsKey(name) || texts.containsKey(name)) {
        name += "_tag";
      }
      texts.put(name, quote(tag) + "::tag");
    }
  }

  private void requireTag(String tag) {
    if (!fields.isEmpty()) {
      require("tag", tag, tags);
    }
  }

  private void require(String kind, String name, List<String> known) {
    if (!known.contains(name)) {
      throw source.refusal("it has no " + kind + " '" + name + "', only " + known);
    }
  }

  private boolean holdsNumbers(String field) {
    return !Collections.disjoint(fields.get(field), NUMBERS) || isParsed(field);
  }

  private boolean hasText(String field) {
    return !NUMBERS.containsAll(fields.get(field));
  }

  private boolean isParsed(String field) {
    return field.equals(source.column())
        && source.rules().onText() == RowRules.OnText.PARSE
        && fields.containsEntry(field, "string");
  }

  private List<List<String>> show(String what) {
    List<List<String>> rows = new ArrayList<>();
    server.query(
        database,
        "SHOW " + what,
        Map.of(),
        row -> rows.add(List.of(row.readValueAs(String[].class))));
    return rows;
  }

  private List<String> names(String what) {
    return show(what).stream().map(row -> row.get(0)).toList();
  }

  /** Returns the measurement in each of the source's retention policies. */
  private String measurement() {
    return source.retentionPolicies().isEmpty()
        ? quote(source.table())
        : source.retentionPolicies().stream().map(this::inPolicy).collect(Collectors.joining(", "));
  }

  private String inPolicy(String policy) {
    return quote(policy) + "." + quote(source.table());
  }

  private String rows(String measurement, long from, long to) {
    return " FROM " + measurement + " WHERE time >= " + from + " AND time < " + to + conditions;
  }

  @Override
  public Optional<Set<String>> columns() {
    return fields.isEmpty()
        ? Optional.empty()
        : Optional.of(Sets.filter(fields.keySet(), this::holdsNumbers));
  }

  @Override
  public List<String> textColumns() {
    return List.copyOf(texts.keySet());
  }

  @Override
  public Optional<String> sequence() {
    return Optional.empty();
  }

  /** A logger may have sent its local time as if it were UTC. */
  @Override
  public boolean holdsInstants() {
    return false;
  }

  @Override
  public RemoteDatabase.Page fetch(
      long from, long to, List<String> columns, Order order, int limit) {
    StringJoiner selected = new StringJoiner(", ", "SELECT ", textOfValue());
    for (String column : columns) {
      if (!fields.isEmpty() && !holdsNumbers(column) && !texts.containsKey(column)) {
        throw source.refusal("it has no numeric field '" + column + "', only " + fields);
      }
      selected.add(texts.getOrDefault(column, quote(column) + "::field"));
    }
    String statement =
        selected + rows(measurement(), from, to) + direction(order) + " LIMIT " + limit;
    Batch rows = RemoteDatabase.newBatch(columns, textColumns());
    boolean partial = server.query(database, statement, parameters, row -> add(row, rows));
    return new RemoteDatabase.Page(rows, partial || rows.size() >= limit);
  }

  /** Returns one more column to select, with the value where it is text, if that is parsed. */
  private String textOfValue() {
    return isParsed(source.column()) ? ", " + quote(source.column()) + "::string" : "";
  }

  private static String direction(Order order) {
    return order == Order.ASCENDING ? "" : " ORDER BY time DESC";
  }

  /** Any cell beyond the batch's columns is the {@link #textOfValue}, and fills the first one. */
  private static void add(JsonParser row, Batch rows) throws IOException {
    row.nextToken();
    rows.addTime(row.getLongValue());
    for (int i = 0; row.nextToken() != JsonToken.END_ARRAY; i++) {
      Vector column = rows.column(i < rows.columns().size() ? i : 0);
      if (row.currentToken() == JsonToken.VALUE_NULL || column.size() == rows.size()) {
        continue;
      }
      if (column.type() == ColumnType.STRING) {
        column.add(row.getText());
      } else if (row.currentToken().isNumeric()) {
        column.addDouble(row.getDoubleValue());
      } else {
        RowRules.numberIn(row.getText()).ifPresent(column::addDouble);
      }
    }
    rows.columns().forEach(column -> column.padTo(rows.size()));
  }

  @Override
  public List<String> seriesColumns(long from, long to) {
    return tags.stream()
        .filter(tag -> !source.where().containsKey(tag) && !SeriesNames.isRemark(tag))
        .toList();
  }

  @Override
  public List<RemoteDatabase.Series> series(List<String> by, long from, long to) {
    by.forEach(this::requireTag);
    String rows = rows(measurement(), from, to);
    Map<Map<String, String>, Long> firsts = ends(rows, by, Order.ASCENDING);
    Map<Map<String, String>, Long> lasts = ends(rows, by, Order.DESCENDING);
    List<RemoteDatabase.Series> all = new ArrayList<>();
    firsts.forEach(
        (labels, first) ->
            all.add(new RemoteDatabase.Series(labels, first, lasts.getOrDefault(labels, first))));
    return all;
  }

  /** Returns the time of the first point of each series, in the given order. */
  private Map<Map<String, String>, Long> ends(String rows, List<String> by, Order order) {
    String groups = by.stream().map(InfluxMeasurement::quote).collect(Collectors.joining(", "));
    String statement =
        "SELECT %s::field%s%s%s%s LIMIT 1"
            .formatted(
                quote(source.column()),
                textOfValue(),
                rows,
                by.isEmpty() ? "" : " GROUP BY " + groups,
                direction(order));
    Map<Map<String, String>, Long> ends = new LinkedHashMap<>();
    InfluxServer.RowReader reader =
        new InfluxServer.RowReader() {
          private Map<String, String> labels = Map.of();

          @Override
          public void beginSeries(Map<String, String> tagValues) {
            labels = tagValues;
          }

          @Override
          public void read(JsonParser row) throws IOException {
            ends.put(labels, row.<JsonNode>readValueAsTree().get(0).longValue());
          }
        };
    if (server.query(database, statement, parameters, reader)) {
      throw source.refusal("it has more series than the server's max-row-limit. Narrow 'where'");
    }
    return ends;
  }

  /** A source that names its retention policies has chosen to leave the others out. */
  @Override
  public void checkNothingIsHidden(long from, long to) {
    if (!source.retentionPolicies().isEmpty()) {
      return;
    }
    for (List<String> policy : show("RETENTION POLICIES")) {
      boolean isDefault = Boolean.parseBoolean(Iterables.getLast(policy));
      String rows = rows(inPolicy(policy.get(0)), from, to);
      if (!isDefault && !ends(rows, List.of(), Order.ASCENDING).isEmpty()) {
        throw source.refusal(
            "it reads the default retention policy, but '%s' has such points too. List those to read in 'retention_policy'"
                .formatted(policy.get(0)));
      }
    }
  }

  private static String quote(String name) {
    return '"' + name.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }
}
