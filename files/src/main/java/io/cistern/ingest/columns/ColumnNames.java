package io.cistern.ingest.columns;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a column's name says about its role. */
final class ColumnNames {
  private static final Set<String> INSTANTS =
      Set.of(
          "timestamp",
          "datetime",
          "ts",
          "zeitstempel",
          "horodatage",
          "fechahora",
          "dataora",
          "datumzeit",
          "epoch",
          "unixtime",
          "utc");
  private static final Set<String> DATES = Set.of("date", "day", "datum", "fecha", "data", "tag");
  private static final Set<String> CLOCKS =
      Set.of("time", "hour", "zeit", "uhrzeit", "hora", "ora", "heure", "tijd", "hhmm");
  private static final List<String> SENSORS =
      List.of(
          "sensorid",
          "sensor",
          "meterid",
          "meter",
          "sensorname",
          "meternumber",
          "meterno",
          "meterserial",
          "deviceid",
          "device");
  private static final Pattern MEASURE =
      Pattern.compile(
          "read|value|count|vol|lit|index|total|usage|consum|flow|puls|stand|regist|lectura|meter$|m3|gal|psi|press|temp|level");
  private static final Pattern UNIT =
      Pattern.compile(".*\\S\\s*[(\\[]([^()\\[\\]]*[^\\d()\\[\\],][^()\\[\\]]*)[)\\]]");

  private static final Pattern ZONE =
      Pattern.compile(
          "(?i)(?<![a-z])(?:UTC|GMT)(?: ?([+-]) ?(\\d\\d??)(?::?([0-5]\\d))?)?(?![a-z\\d/]| ?[+-])");

  private ColumnNames() {}

  /** Returns how surely a name is that of a time: 3 for "timestamp", 1 for "read time", else 0. */
  static int timeRank(String name) {
    String key = Labels.key(Ascii.truncate(name, 200, ""));
    String joined = key.replace("_", "");
    if (INSTANTS.contains(joined)) {
      return 3;
    }
    if (DATES.contains(joined) || CLOCKS.contains(joined)) {
      return 2;
    }
    boolean hinted =
        words(key)
            .anyMatch(
                word ->
                    INSTANTS.contains(word)
                        || CLOCKS.contains(word)
                        || (DATES.contains(word) && !word.equals("data")));
    return hinted || key.endsWith("_at") || key.equals("t") ? 1 : 0;
  }

  /** Returns whether a name is that of a time of day and nothing else. */
  static boolean isClock(String name) {
    return CLOCKS.contains(Labels.key(name));
  }

  /** Returns the position of the likeliest name for a column of sensor ids, or -1. */
  static int sensorColumn(List<String> names) {
    List<String> keys = names.stream().map(name -> Labels.key(name).replace("_", "")).toList();
    return SENSORS.stream().mapToInt(keys::indexOf).filter(at -> at >= 0).findFirst().orElse(-1);
  }

  /** Returns whether a name suggests a column that tells sensors apart. */
  static boolean mayNameSensor(String name) {
    return Labels.key(name)
        .matches("(.*_)?(id|key|serial|station|site|account|customer|household|user|location)");
  }

  /** Returns whether a name is that of a quantity, whose leading zeros are mere padding. */
  static boolean isMeasure(String name) {
    String key = Labels.key(name);
    return !key.endsWith("id")
        && !key.contains("account")
        && (MEASURE.matcher(key).find() || key.matches("column\\d+"));
  }

  /** Returns the offset in a name like "Time (UTC)" or "Date Time, GMT-08:00". */
  static Optional<ZoneId> zone(String name) {
    Matcher zone = ZONE.matcher(name);
    if (!zone.find()) {
      return Optional.empty();
    }
    int sign = "-".equals(zone.group(1)) ? -1 : 1;
    int hours = zone.group(2) == null ? 0 : Integer.parseInt(zone.group(2));
    int minutes = zone.group(3) == null ? 0 : Integer.parseInt(zone.group(3));
    return hours > 14
        ? Optional.empty()
        : Optional.of(ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes));
  }

  /** Returns the unit in a name like "Flow (L/s)", or nothing. */
  static String unit(String name) {
    Matcher unit = UNIT.matcher(name);
    return name.length() < 200 && unit.matches() ? unit.group(1).strip() : "";
  }

  /** Returns the position of the column that an option names, by its name or its number from 1. */
  static int require(List<String> names, String wanted, String option) throws FileFault {
    int at = names.indexOf(wanted);
    at = at >= 0 ? at : Iterables.indexOf(names, name -> Labels.same(name, wanted));
    Integer number = Ints.tryParse(wanted);
    if (at < 0 && number != null && number >= 1 && number <= names.size()) {
      return number - 1;
    }
    if (at < 0) {
      throw new FileFault(
          "it has no column "
              + FileFault.quote(wanted)
              + " for "
              + option
              + ", only "
              + FileFault.quoteAll(names));
    }
    return at;
  }

  private static Stream<String> words(String key) {
    return Splitter.on('_').splitToStream(key);
  }
}
