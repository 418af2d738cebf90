package io.cistern.account;

import com.google.common.collect.Maps;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An account's values by column and by the day on which each starts, to edit them. */
final class AccountHistory {
  private static final List<String> CONTACT = Account.COLUMNS.subList(1, 4);

  private final String id;

  /** Each column has a value from {@link LocalDate#MIN}, which may be blank. */
  private final Map<String, NavigableMap<LocalDate, String>> columns =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  AccountHistory(Account account) {
    this.id = account.id();
    Account first = account.on(LocalDate.MIN);
    Stream.concat(Account.COLUMNS.stream(), first.attributes().keySet().stream())
        .forEach(column -> valuesOf(column).put(LocalDate.MIN, first.value(column)));
    for (Account.Earlier earlier : account.earlier()) {
      valuesOf(earlier.column())
          .put(earlier.until(), account.on(earlier.until()).value(earlier.column()));
    }
  }

  /**
   * Takes some columns of a row. In a dated row, a blank clears only an attribute, so that a row
   * which just starts a discount does not end the account's meters.
   */
  void take(AccountRow row, Collection<String> given) {
    for (String column : given) {
      String value = row.values().value(column);
      if (row.validFrom().isEmpty() || column.equals(Account.COLUMNS.get(0))) {
        replaceFirst(valuesOf(column), value);
      } else if (!value.isEmpty() || !Account.COLUMNS.contains(column)) {
        valuesOf(column)
            .put(CONTACT.contains(column) ? LocalDate.MIN : row.validFrom().get(), value);
      }
    }
  }

  /** Forgets what changes nothing between two dates, except in the columns that are to stay. */
  void narrow(LocalDate from, LocalDate to, Predicate<String> staying) {
    Maps.filterKeys(columns, column -> !staying.test(column))
        .values()
        .forEach(
            values -> {
              String before = Objects.requireNonNull(values.floorEntry(from)).getValue();
              Map<LocalDate, String> inside = new TreeMap<>(values.subMap(from, false, to, false));
              values.clear();
              values.put(LocalDate.MIN, before);
              inside.forEach(
                  (day, value) -> {
                    if (!value.equals(values.lastEntry().getValue())) {
                      values.put(day, value);
                    }
                  });
            });
  }

  Account toAccount() {
    List<Account.Earlier> earlier = new ArrayList<>();
    columns.forEach(
        (column, values) -> {
          for (LocalDate day : values.tailMap(LocalDate.MIN, false).keySet()) {
            String before = Objects.requireNonNull(values.lowerEntry(day)).getValue();
            earlier.add(new Account.Earlier(day, column, before));
          }
        });
    return Account.blank(id)
        .with(Maps.transformValues(columns, values -> values.lastEntry().getValue()), earlier);
  }

  /**
   * Dated rows often repeat the columns that they do not change. A corrected meter size must reach
   * past such a row, up to the first date that really changed it.
   */
  private static void replaceFirst(NavigableMap<LocalDate, String> values, String value) {
    String old = values.firstEntry().getValue();
    for (Map.Entry<LocalDate, String> entry : values.entrySet()) {
      if (!entry.getValue().equals(old)) {
        return;
      }
      entry.setValue(value);
    }
  }

  private NavigableMap<LocalDate, String> valuesOf(String column) {
    return columns.computeIfAbsent(column, unused -> new TreeMap<>(Map.of(LocalDate.MIN, "")));
  }
}
