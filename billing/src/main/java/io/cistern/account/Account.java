package io.cistern.account;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.container.Sensors;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A customer, with the latest of its values; {@link #on} gives those of a day. Text that was not
 * given is empty.
 *
 * @param sensorIds the sensors that it pays for at all times, unless a dated link says otherwise
 * @param attributes what tariffs may ask about it, such as {@code meter_size}; none is blank
 * @param earlier what its columns held before their dated values, oldest first
 */
public record Account(
    String id,
    String name,
    String address,
    String email,
    List<String> sensorIds,
    String tariff,
    String rateClass,
    Map<String, String> attributes,
    List<Earlier> earlier) {
  /** What a column held up to, but without, a day. Blank if it had no value. */
  public record Earlier(LocalDate until, String column, String value) {}

  /** Days in which an account's values stay the same. */
  public record Spell(LocalDate from, LocalDate to, Account account) {}

  /** The attribute that declares service with no meter: {@code yes}, and later {@code ended}. */
  public static final String UNMETERED = "unmetered";

  static final String SENSORS = "sensor_ids";

  /** The columns that are not attributes, in the order of this record's components. */
  public static final List<String> COLUMNS =
      List.of(
          "account_id",
          "billing_name",
          "billing_address",
          "billing_email",
          "sensor_ids",
          "tariff",
          "class");

  private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

  public Account {
    sensorIds = List.copyOf(sensorIds);
    attributes = ImmutableSortedMap.copyOf(attributes);
    earlier =
        earlier.isEmpty()
            ? List.of()
            : ImmutableList.sortedCopyOf(
                Comparator.comparing(Earlier::until).thenComparing(Earlier::column), earlier);
  }

  /** Creates an account whose values have no dates. */
  public Account(
      String id,
      String name,
      String address,
      String email,
      List<String> sensorIds,
      String tariff,
      String rateClass,
      Map<String, String> attributes) {
    this(id, name, address, email, sensorIds, tariff, rateClass, attributes, List.of());
  }

  /** Returns an account with nothing but its id. */
  public static Account blank(String id) {
    return new Account(id, "", "", "", List.of(), "", "", Map.of());
  }

  /**
   * Checks and reads a row of an accounts file. {@link #COLUMNS} are found in any case, with or
   * without their underscores; every other column is an attribute.
   */
  public static Account parse(Map<String, String> fields) {
    String[] known = new String[COLUMNS.size()];
    Arrays.fill(known, "");
    Map<String, String> attributes = new HashMap<>();
    fields.forEach(
        (column, text) -> {
          int index = Spelling.indexIn(COLUMNS, column);
          if (index >= 0) {
            known[index] = text.strip();
          } else if (!text.isBlank()) {
            if (column.equalsIgnoreCase(AccountRow.VALID_FROM)
                || column.equalsIgnoreCase(AccountRows.EARLIER)) {
              throw new CisternException(
                  "Cannot have an attribute called "
                      + column
                      + ": dates go in the valid_from of an accounts file, or of an AccountRow");
            }
            attributes.put(column, text.strip());
          }
        });
    Spelling.checkAccountId(known[0]);
    List<String> sensors = WORDS.splitToList(known[4]);
    sensors.forEach(Sensors::check);
    return new Account(
        known[0], known[1], known[2], known[3], sensors, known[5], known[6], attributes);
  }

  /** Returns this account with a tariff and a class for whenever it lacks them. */
  public Account withDefaults(String defaultTariff, String defaultClass) {
    Map<String, String> defaults = Map.of("tariff", defaultTariff, "class", defaultClass);
    return new Account(
        id,
        name,
        address,
        email,
        sensorIds,
        tariff.isEmpty() ? defaultTariff : tariff,
        rateClass.isEmpty() ? defaultClass : rateClass,
        attributes,
        Lists.transform(
            earlier,
            old ->
                old.value.isEmpty()
                    ? new Earlier(old.until, old.column, defaults.getOrDefault(old.column, ""))
                    : old));
  }

  /** Returns the text of a column, fixed or not, in any case; empty if it has none. */
  public String value(String column) {
    int fixed = Spelling.indexIn(COLUMNS, column);
    return fixed < 0
        ? attribute(column)
        : List.of(id, name, address, email, String.join(" ", sensorIds), tariff, rateClass)
            .get(fixed);
  }

  /** Returns an attribute, named in any case; empty if it has none. */
  public String attribute(String column) {
    for (Map.Entry<String, String> attribute : attributes.entrySet()) {
      if (attribute.getKey().equalsIgnoreCase(column)) {
        return attribute.getValue();
      }
    }
    return "";
  }

  /** Returns the days on which its dated values start, in order. */
  public List<LocalDate> dates() {
    return earlier.stream().map(Earlier::until).distinct().toList();
  }

  /** Returns its values on a day, without dates. */
  public Account on(LocalDate day) {
    if (earlier.isEmpty()) {
      return this;
    }
    Map<String, String> then = new HashMap<>();
    earlier.stream()
        .filter(old -> old.until.isAfter(day))
        .forEach(old -> then.putIfAbsent(old.column, old.value));
    return with(then, List.of());
  }

  /** Cuts the days from one date up to another wherever a dated value starts. */
  public List<Spell> spells(LocalDate from, LocalDate to) {
    List<Spell> spells = new ArrayList<>(1);
    LocalDate start = from;
    for (Earlier old : earlier) {
      if (old.until.isAfter(start) && old.until.isBefore(to)) {
        spells.add(new Spell(start, old.until, on(start)));
        start = old.until;
      }
    }
    spells.add(new Spell(start, to, on(start)));
    return spells;
  }

  /**
   * Returns it without the terms of other days than these. When it is served stays whole, since a
   * service that starts after a period is not one that is missing.
   */
  public Account during(LocalDate from, LocalDate to) {
    return narrowed(
        from, to, column -> column.equals(SENSORS) || column.equalsIgnoreCase(UNMETERED));
  }

  /** Returns whether both have the same values on each day from one date up to another. */
  public boolean agreesWith(Account other, LocalDate from, LocalDate to) {
    return narrowed(from, to, column -> false).equals(other.narrowed(from, to, column -> false));
  }

  /** Returns whether it is declared to be served with no meter, as a fire line is. */
  public boolean isUnmetered() {
    return attribute(UNMETERED).equalsIgnoreCase("yes")
        || attribute(UNMETERED).equalsIgnoreCase("true");
  }

  /** Returns whether it is a fault for it to have no meter. */
  public boolean needsMeter() {
    return !isUnmetered() && !attribute(UNMETERED).equalsIgnoreCase("ended");
  }

  /** Returns the sensors that it lists at any time. */
  public List<String> sensorsEver() {
    return earlier.isEmpty()
        ? sensorIds
        : spells(LocalDate.MIN, LocalDate.MAX).stream()
            .flatMap(spell -> spell.account.sensorIds.stream())
            .distinct()
            .toList();
  }

  /** Returns it with other text in some columns, and other earlier values. */
  Account with(Map<String, String> changed, List<Earlier> before) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(attributes);
    all.putAll(changed);
    List<String> known =
        COLUMNS.stream().map(column -> all.getOrDefault(column, value(column))).toList();
    return new Account(
        id,
        known.get(1),
        known.get(2),
        known.get(3),
        WORDS.splitToList(known.get(4)),
        known.get(5),
        known.get(6),
        new HashMap<>(
            Maps.filterEntries(
                all, entry -> !COLUMNS.contains(entry.getKey()) && !entry.getValue().isEmpty())),
        before);
  }

  private Account narrowed(LocalDate from, LocalDate to, Predicate<String> staying) {
    if (earlier.isEmpty()) {
      return this;
    }
    AccountHistory history = new AccountHistory(this);
    history.narrow(from, to, staying);
    return history.toAccount();
  }
}
