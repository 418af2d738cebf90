package io.cistern.tariff;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import io.cistern.CisternException;
import io.cistern.formula.Rational;
import io.cistern.unit.Volumes;
import io.cistern.yaml.YamlNode;
import java.time.LocalDate;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the values of an OWRS file's {@code metadata}, in the spellings that real files use. */
final class Metadata {
  private static final Map<String, Integer> DAYS =
      Map.ofEntries(
          Map.entry("monthly", 30),
          Map.entry("month", 30),
          Map.entry("bimonthly", 61),
          Map.entry("everytwomonths", 61),
          Map.entry("quarterly", 91),
          Map.entry("quarter", 91),
          Map.entry("annually", 365),
          Map.entry("annual", 365),
          Map.entry("yearly", 365));

  private static final List<String> DATES =
      List.of(
          "uuuu-M-d",
          "M/d/uuuu",
          "M-d-uuuu",
          "uuuu/M/d",
          "M/d/uu",
          "[MMMM][MMM] d, uuuu",
          "d [MMMM][MMM] uuuu");

  private Metadata() {}

  static int normalDays(YamlNode frequency) {
    String word = frequency.text().toLowerCase(Locale.ROOT);
    Integer days = DAYS.get(CharMatcher.anyOf(" -_").removeFrom(word));
    if (days == null) {
      throw frequency.refusal(
          "the bill_frequency '"
              + frequency.text()
              + "' is not monthly, bimonthly, quarterly or annually");
    }
    return days;
  }

  static List<Integer> months(YamlNode list) {
    List<Integer> months = new ArrayList<>();
    for (YamlNode item : list.items()) {
      Integer month = Ints.tryParse(item.text());
      if (month == null
          || month < 1
          || month > 12
          || months.contains(month)
          || (!months.isEmpty() && month != months.get(months.size() - 1) % 12 + 1)) {
        throw list.refusal("winter_months must be months that follow one another, like [12, 1, 2]");
      }
      months.add(month);
    }
    return List.copyOf(months);
  }

  static Rational litersPer(YamlNode unit) {
    return Rational.of(
        Volumes.find(unit.text())
            .orElseThrow(
                () ->
                    unit.refusal(
                        "the bill_unit '" + unit.text() + "' is not ccf, kgal or kilolitre")));
  }

  static LocalDate date(YamlNode date) {
    DateTimeParseException failure = null;
    for (String pattern : DATES) {
      try {
        return LocalDate.parse(
            date.text(),
            new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT));
      } catch (DateTimeParseException e) {
        failure = e;
      }
    }
    CisternException refusal =
        date.refusal(
            "the effective_date '" + date.text() + "' is neither YYYY-MM-DD nor MM/DD/YYYY");
    refusal.initCause(failure);
    throw refusal;
  }
}
