package io.cistern.account;

import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.output.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns accounts into rows of one schema and back, however it spells its columns. */
final class AccountRows {
  private static final int SENSORS = Account.COLUMNS.indexOf("sensor_ids");

  private final Schema schema;

  /** For each column of the schema, its position in {@link Account#COLUMNS}, or -1. */
  private final int[] roles;

  AccountRows(Schema schema) {
    if (schema.keyCount() != 1 || schema.column(0).type() != ColumnType.STRING) {
      throw new CisternException(
          "Cannot use " + Accounts.CONTAINER + ": its key must be one string, not " + schema);
    }
    this.schema = schema;
    this.roles = new int[schema.size()];
    Arrays.setAll(roles, i -> i == 0 ? 0 : roleOf(schema.column(i).name()));
  }

  /** Returns the schema for the key and these other columns. */
  static Schema schemaOf(Collection<String> names) {
    Set<Column> columns = new LinkedHashSet<>();
    columns.add(Column.of(Account.COLUMNS.get(0), ColumnType.STRING));
    for (String name : names) {
      int role = roleOf(name);
      columns.add(
          Column.of(
              role < 0 ? name : Account.COLUMNS.get(role),
              role == SENSORS ? ColumnType.STRING_ARRAY : ColumnType.STRING));
    }
    return new Schema(List.copyOf(columns), 1);
  }

  Row write(Account account) {
    List<Object> known =
        List.of(
            account.id(),
            account.name(),
            account.address(),
            account.email(),
            account.sensorIds(),
            account.tariff(),
            account.rateClass());
    @Nullable Object[] values = new Object[roles.length];
    for (int i = 0; i < roles.length; i++) {
      Object value =
          roles[i] < 0 ? account.attributes().get(schema.column(i).name()) : known.get(roles[i]);
      values[i] = "".equals(value) ? null : value;
    }
    return schema.row(values);
  }

  Account read(Row row) {
    String[] known = {"", "", "", "", "", "", ""};
    List<String> sensors = new ArrayList<>(1);
    Map<String, String> attributes = new HashMap<>();
    for (int i = 0; i < roles.length; i++) {
      Object value = row.get(i);
      if (value == null) {
        continue;
      }
      if (roles[i] == SENSORS) {
        for (Object sensor : value instanceof List<?> many ? many : List.of(value)) {
          if (!sensor.toString().isBlank()) {
            sensors.add(sensor.toString().strip());
          }
        }
      } else if (roles[i] >= 0) {
        known[roles[i]] = ValueText.of(value);
      } else if (!ValueText.of(value).isBlank()) {
        attributes.put(schema.column(i).name(), ValueText.of(value));
      }
    }
    return new Account(
        known[0], known[1], known[2], known[3], sensors, known[5], known[6], attributes);
  }

  private static int roleOf(String column) {
    return Spelling.indexIn(Account.COLUMNS, column);
  }
}
