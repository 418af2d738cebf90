package io.cistern.account;

import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.output.ValueText;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns accounts into rows of one schema and back, however it spells its columns. */
final class AccountRows {
  private static final int SENSORS = Account.COLUMNS.indexOf("sensor_ids");

  /** The column of {@link Account#earlier}, each written like {@code 2026-08-01 discount=0}. */
  static final String EARLIER = "earlier_values";

  private static final int HISTORY = -2;
  private static final Pattern EARLIER_VALUE =
      Pattern.compile("(\\S+) ([^=]+)=(.*)", Pattern.DOTALL);

  private final Schema schema;

  /** For each column of the schema, its position in {@link Account#COLUMNS}, or -1, or HISTORY. */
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
              role == SENSORS || role == HISTORY ? ColumnType.STRING_ARRAY : ColumnType.STRING));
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
      if (roles[i] == HISTORY) {
        values[i] =
            account.earlier().isEmpty()
                ? null
                : account.earlier().stream()
                    .map(old -> old.until() + " " + old.column() + "=" + old.value())
                    .toList();
        continue;
      }
      Object value =
          roles[i] < 0 ? account.attribute(schema.column(i).name()) : known.get(roles[i]);
      values[i] = "".equals(value) ? null : value;
    }
    return schema.row(values);
  }

  Account read(Row row) {
    String[] known = {"", "", "", "", "", "", ""};
    List<String> sensors = new ArrayList<>(1);
    Map<String, String> attributes = new HashMap<>();
    List<Account.Earlier> earlier = List.of();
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
      } else if (roles[i] == HISTORY && value instanceof List<?> many) {
        earlier = many.stream().map(text -> earlier(known[0], String.valueOf(text))).toList();
      } else if (roles[i] >= 0) {
        known[roles[i]] = ValueText.of(value);
      } else if (!ValueText.of(value).isBlank()) {
        attributes.put(schema.column(i).name(), ValueText.of(value));
      }
    }
    return new Account(
        known[0], known[1], known[2], known[3], sensors, known[5], known[6], attributes, earlier);
  }

  static Account.Earlier earlier(String accountId, String text) {
    Matcher parts = EARLIER_VALUE.matcher(text);
    String refusal =
        "Cannot read '%s' in the %s of the account %s".formatted(text, EARLIER, accountId);
    if (!parts.matches()) {
      throw new CisternException(refusal);
    }
    try {
      return new Account.Earlier(LocalDate.parse(parts.group(1)), parts.group(2), parts.group(3));
    } catch (DateTimeParseException e) {
      throw new CisternException(refusal, e);
    }
  }

  private static int roleOf(String column) {
    return column.equalsIgnoreCase(EARLIER) ? HISTORY : Spelling.indexIn(Account.COLUMNS, column);
  }
}
