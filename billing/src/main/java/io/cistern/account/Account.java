package io.cistern.account;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import io.cistern.container.Sensors;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A customer. Text that was not given is empty.
 *
 * @param sensorIds the sensors that it pays for at all times, unless a dated link says otherwise
 * @param attributes what tariffs may ask about it, such as {@code meter_size}; none is blank
 */
public record Account(
    String id,
    String name,
    String address,
    String email,
    List<String> sensorIds,
    String tariff,
    String rateClass,
    Map<String, String> attributes) {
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
            attributes.put(column, text.strip());
          }
        });
    Spelling.checkAccountId(known[0]);
    List<String> sensors = WORDS.splitToList(known[4]);
    sensors.forEach(Sensors::check);
    return new Account(
        known[0], known[1], known[2], known[3], sensors, known[5], known[6], attributes);
  }

  /** Returns this account with a tariff and a class for whichever of them it lacks. */
  public Account withDefaults(String defaultTariff, String defaultClass) {
    return new Account(
        id,
        name,
        address,
        email,
        sensorIds,
        tariff.isEmpty() ? defaultTariff : tariff,
        rateClass.isEmpty() ? defaultClass : rateClass,
        attributes);
  }
}
