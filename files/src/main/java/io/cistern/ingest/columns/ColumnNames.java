package io.cistern.ingest.columns;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import io.cistern.table.ZoneNames;
import io.cistern.unit.Units;
import io.cistern.unit.Volumes;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a column's name says about its role. */
public final class ColumnNames {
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

  private static final Pattern SIDE_DATE =
      Pattern.compile(
          "install|creat|updat|modif|export|upload|receiv|insert|import|generat|process|(^|_)(next|prev|previous|prior|due)(_|$)");
  private static final Pattern END =
      Pattern.compile(
          "(.*_)?(end|ende|ending|until|till|to|stop|bis|hasta|fin|fine|tot)(_.*)?|end(date|time)");
  private static final Pattern REMARK =
      Pattern.compile(
          "(.*_)?(quality|status|flags?|notes?|comments?|remarks?|alarms?|code|cd|estimated|read(ing)?_type)");
  private static final Pattern CHANNEL =
      Pattern.compile(
          "(.*_)?(channel|chan|ch|kanal|canal|direction|phase|port|obis|tariff?|type|no|nr)(_.*)?");

  /** Parts of units that {@link Units} does not know, as in "imp gal", "x10 L" or "kVArh". */
  private static final Pattern UNIT_PART =
      Pattern.compile(
          "(?iu)[%°²³]|gal|lit(er|re|ro)|cubi|puls|wh\\b|va(r|rh|h)\\b|therm|\\bimp\\b|\\b[mk]m?cf\\b|(\\b|\\d)(l|m3|ft3|cf)\\b");

  private ColumnNames() {}

  /** Returns whether a date under this name is about the meter or the file, and not the reading. */
  static boolean isSideDate(String name) {
    return SIDE_DATE.matcher(Labels.key(name)).find();
  }

  static boolean isPeriod(String name) {
    return Labels.key(name).matches("period[eo]?|interval|zeitraum|from|start");
  }

  /** Returns whether a name is that of the end of a period. */
  static boolean isEnd(String name) {
    return END.matcher(Labels.key(name)).matches();
  }

  /** Returns whether a column says something about a reading, as a status or a note does. */
  static boolean isRemark(String name) {
    return REMARK.matcher(Labels.key(name)).matches();
  }

  static boolean isQuality(String name) {
    return Labels.key(name).matches("quality(_code|_flag)?|read(ing)?_type");
  }

  static boolean isUnit(String name) {
    return Labels.key(name).matches("units?|uom|unit_of_measure(ment)?|einheit|unidad");
  }

  static boolean isZone(String name) {
    return Labels.key(name).matches("tz(_cd|_code|_name)?|time_?zone|(utc|gmt|tz)_offset|zeitzone");
  }

  /** Returns whether a column could be a reading's time, sensor or channel, and not a value. */
  public static boolean maySeparateRows(Column column) {
    String name = column.name();
    if (column.type() == ColumnType.STRING || column.type() == ColumnType.TIMESTAMP) {
      return !isRemark(name);
    }
    return !isMeasure(name)
        && (mayNameSensor(name)
            || timeRank(name) > 0
            || CHANNEL.matcher(Labels.key(name)).matches());
  }

  /** Returns the options that make a column the time, the sensor or a channel, as a sentence. */
  public static String adviceFor(String name) {
    String quoted = FileFault.quote(name);
    return "The column %1$s tells them apart: pass [option channel-column] %1$s if it says what is measured, [option sensor-column] %1$s if it names the sensor, or [option time-column] %1$s if it is the time. "
        .formatted(quoted);
  }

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
  public static int sensorColumn(List<String> names) {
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

  /** Returns the offset in a name like "Time (UTC)", "Date Time, GMT-08:00" or "Time (PDT)". */
  static Optional<ZoneId> zone(String name, Optional<ZoneId> named) throws FileFault {
    Matcher zone = ZONE.matcher(name);
    if (!zone.find()) {
      return abbreviatedZone(name, named);
    }
    int sign = "-".equals(zone.group(1)) ? -1 : 1;
    int hours = zone.group(2) == null ? 0 : Integer.parseInt(zone.group(2));
    int minutes = zone.group(3) == null ? 0 : Integer.parseInt(zone.group(3));
    return hours > 14
        ? Optional.empty()
        : Optional.of(ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes));
  }

  /**
   * Returns the abbreviation of a zone in a name. Two, as in "Time (CET/CEST)", mean the local
   * time.
   */
  static Optional<String> abbreviation(String name) {
    List<String> zones =
        Splitter.onPattern("[^A-Za-z]+")
            .splitToStream(name)
            .map(word -> word.matches("(?i)wes?t") ? word : Ascii.toUpperCase(word))
            .filter(
                word -> ZoneNames.isAbbreviation(word) || word.equals("GMT") || word.equals("UTC"))
            .distinct()
            .toList();
    return zones.size() == 1
        ? zones.stream().filter(ZoneNames::isAbbreviation).findFirst()
        : Optional.empty();
  }

  private static Optional<ZoneId> abbreviatedZone(String name, Optional<ZoneId> named)
      throws FileFault {
    Optional<String> word = abbreviation(name);
    if (word.isEmpty()) {
      return Optional.empty();
    }
    Optional<ZoneId> zone = ZoneNames.find(word.get(), named);
    if (zone.isEmpty()
        && named
            .filter(given -> given instanceof ZoneOffset && !given.equals(ZoneOffset.UTC))
            .isEmpty()) {
      throw new FileFault(
          "its header gives the zone %s, which has several meanings: pass its offset in [option zone]"
              .formatted(word.get()));
    }
    return zone;
  }

  /** Returns the unit in a name like "Flow (L/s)", and nothing for one like "Flow (north)". */
  static String unit(String name) {
    Matcher brackets = UNIT.matcher(name);
    String text = name.length() < 200 && brackets.matches() ? brackets.group(1).strip() : "";
    return text.isEmpty()
            || Volumes.find(text).isPresent()
            || UNIT_PART.matcher(text).find()
            || Units.isUnit(text)
        ? text
        : "";
  }

  /** Returns the position of the column that an option names, by its name or its number from 1. */
  public static int require(List<String> names, String wanted, String option) throws FileFault {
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
