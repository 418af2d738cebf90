package io.cistern.account;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableTable;
import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.KeyRange;
import io.cistern.container.Names;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.output.ValueText;
import java.time.Instant;
import java.time.Month;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What holds for every account in a month, such as the season or evapotranspiration: the CALENDAR
 * collection as it was at one time. A row is for one month, as in {@code 2026-07}, or for that
 * month of every year, as in {@code 07}. Immutable.
 */
public final class UtilityCalendar {
  public static final String CONTAINER = "CALENDAR";
  static final String MONTH = "month";

  /** A spreadsheet turns 2026-07 into the first day of that month. */
  private static final Pattern ONE_MONTH =
      Pattern.compile("(\\d{4}-(?:0[1-9]|1[0-2]))(?:-01(?:[T ]00:00(?::00)?)?)?");

  private final ImmutableTable<String, String, String> byMonthAndName;

  private UtilityCalendar(ImmutableTable<String, String, String> byMonthAndName) {
    this.byMonthAndName = byMonthAndName;
  }

  public static UtilityCalendar read(Store store, Instant asOf) {
    ImmutableTable.Builder<String, String, String> values = ImmutableTable.builder();
    VersionedCollections.find(store, CONTAINER, Optional.of(asOf))
        .ifPresent(rows -> rows.scan(KeyRange.ALL).forEach(row -> addValues(row, values)));
    return new UtilityCalendar(values.buildOrThrow());
  }

  /**
   * Stores rows that each name their month, or none if one is at fault. A name that a row lacks
   * keeps its value, and a blank clears it.
   *
   * @return how many of them changed something
   */
  public static int putAll(Store store, List<Map<String, String>> months) {
    Map<String, Map<String, String>> stored =
        new HashMap<>(read(store, store.now()).byMonthAndName.rowMap());
    int changed = 0;
    for (Map<String, String> fields : months.stream().map(UtilityCalendar::checked).toList()) {
      Map<String, String> before = stored.getOrDefault(fields.get(MONTH), Map.of());
      Map<String, String> after = new HashMap<>(before);
      after.putAll(fields);
      after.remove(MONTH);
      after.values().removeIf(String::isEmpty);
      if (!after.equals(before)) {
        Schema schema =
            new Schema(
                fields.keySet().stream().map(name -> Column.of(name, ColumnType.STRING)).toList(),
                1);
        VersionedCollections.put(store, CONTAINER, schema)
            .put(schema.row(fields.values().stream().map(Strings::emptyToNull).toArray()));
        stored.put(fields.getOrDefault(MONTH, ""), after);
        changed++;
      }
    }
    return changed;
  }

  /** Returns the names, in lower case, that have a value in some month. */
  public Set<String> names() {
    return byMonthAndName.columnKeySet();
  }

  /** Returns the value for that very month, or else for that month of every year. */
  public Optional<String> value(String name, YearMonth month) {
    return Optional.ofNullable(byMonthAndName.get(month.toString(), name))
        .or(() -> Optional.ofNullable(byMonthAndName.get(keyOf(month.getMonth()), name)));
  }

  /** Returns the names of the cells of {@link #rows}. */
  public List<String> columns() {
    return Stream.concat(Stream.of(MONTH), names().stream().sorted()).toList();
  }

  /** Returns a row for each month that has a value, with null where it has none. */
  public List<List<@Nullable Object>> rows() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (String month : byMonthAndName.rowKeySet()) {
      List<@Nullable Object> row = new ArrayList<>();
      columns()
          .forEach(name -> row.add(name.equals(MONTH) ? month : byMonthAndName.get(month, name)));
      rows.add(row);
    }
    return rows;
  }

  /** Usage and days are for Cistern to say. */
  static boolean mayHold(String name) {
    return !name.startsWith("usage_") && !name.equals("days_in_period");
  }

  /** Returns a row as it is stored, with its month first. */
  static Map<String, String> checked(Map<String, String> fields) {
    String month = fields.getOrDefault(MONTH, "");
    String refusal =
        "Cannot use '" + month + "' as month: write 2026-07, or 7 or July for every year";
    Map<String, String> row = new LinkedHashMap<>();
    row.put(MONTH, keyOf(month).orElseThrow(() -> new CisternException(refusal)));
    fields.forEach((name, value) -> row.putIfAbsent(Names.fold(name), value.strip()));
    for (String name : row.keySet()) {
      if (!mayHold(name)) {
        throw new CisternException(
            "Cannot give " + name + " in the calendar: Cistern works it out");
      }
    }
    return row;
  }

  static Optional<String> keyOf(String text) {
    String given = Ascii.toUpperCase(text.strip());
    Matcher one = ONE_MONTH.matcher(given);
    if (one.matches()) {
      return Optional.of(one.group(1));
    }
    return Stream.of(Month.values())
        .filter(
            month ->
                given.matches("0?" + month.getValue())
                    || (given.length() >= 3 && month.name().startsWith(given)))
        .findFirst()
        .map(UtilityCalendar::keyOf);
  }

  private static String keyOf(Month month) {
    return Strings.padStart(Integer.toString(month.getValue()), 2, '0');
  }

  private static void addValues(Row row, ImmutableTable.Builder<String, String, String> values) {
    for (int i = 1; i < row.schema().size(); i++) {
      Object value = row.get(i);
      if (value != null) {
        values.put(
            String.valueOf(row.get(0)),
            Names.fold(row.schema().column(i).name()),
            ValueText.of(value));
      }
    }
  }
}
