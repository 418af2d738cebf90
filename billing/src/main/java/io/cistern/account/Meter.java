package io.cistern.account;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import io.cistern.CisternException;
import io.cistern.TimeRange;
import io.cistern.column.Nanos;
import io.cistern.container.Names;
import io.cistern.container.Sensors;
import io.cistern.datastream.Datastream;
import io.cistern.internal.text.Times;
import io.cistern.unit.Volumes;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One row of a meters file: how a sensor's readings become litres, and optionally whom it serves
 * and when. Text that was not given is empty. Immutable.
 */
public final class Meter {
  /** Every column that a meter has. */
  public static final List<String> COLUMNS =
      List.of(
          "sensor_id",
          "column",
          "datastream",
          "kind",
          "unit",
          "multiplier",
          "interval",
          "stamped",
          "wraps_at",
          "max_flow",
          "account_id",
          "from",
          "to",
          "role");

  /** The role of a meter whose water is {@code usage_ccf}. */
  public static final String MAIN = "main";

  /** The role of a meter behind a main one, whose water that has counted already. */
  public static final String DEDUCT = "deduct";

  /** The role of a meter of what flows into a district, which nobody is billed for. */
  public static final String SUPPLY = "supply";

  private static final String USAGE = "usage_";
  private static final Pattern ROLE = Pattern.compile("(?!ccf$|month$)[a-z][a-z0-9_]{0,39}");

  /** The columns that make a dated link. */
  static final List<String> LINK_COLUMNS = List.of("account_id", "from", "to");

  /** The column that holds the volume, unless a meter names another. */
  public static final String STANDARD_COLUMN = "liters";

  private static final String IRREGULAR = "irregular";

  /** The name of a total in a TOA5 file, which its logger stamps with the end of the interval. */
  private static final Pattern LOGGER_TOTAL =
      Pattern.compile(".*_Tot(\\(\\d+\\))?", Pattern.CASE_INSENSITIVE);

  private static final Pattern LAST_WORD = Pattern.compile("(?i).*?([a-z]+[3³]?)");

  private static final int MAX_DIGITS = 30;

  private final ImmutableMap<String, String> fields;
  private final String role;
  private final boolean register;
  private final boolean endStamped;
  private final BigDecimal multiplier;
  private final Optional<Duration> interval;
  private final Optional<BigDecimal> wrapsAt;
  private final Optional<BigDecimal> maxFlow;

  private Meter(ImmutableMap<String, String> fields) {
    this.fields = fields;
    this.role = Ascii.toLowerCase(fields.getOrDefault("role", MAIN));
    this.register = isSecondChoice("kind", "interval", "register");
    this.endStamped =
        fields.containsKey("stamped")
            ? isSecondChoice("stamped", "start", "end")
            : fields.containsKey("column") && LOGGER_TOTAL.matcher(column()).matches();
    this.multiplier = positive("multiplier").orElse(BigDecimal.ONE);
    this.interval =
        Optional.ofNullable(fields.get("interval"))
            .filter(text -> !isIrregular())
            .map(Spacing::parse);
    this.wrapsAt = positive("wraps_at");
    this.maxFlow = positive("max_flow");
  }

  /** Returns the meter of a sensor that has no row: interval readings in {@code liters}. */
  public static Meter standard(String sensorId) {
    return new Meter(ImmutableMap.of("sensor_id", sensorId));
  }

  /**
   * Checks and reads a row of a meters file. {@link #COLUMNS} are found in any case, with or
   * without their underscores; other columns are left out.
   */
  public static Meter parse(Map<String, String> fields) {
    ImmutableMap.Builder<String, String> given = ImmutableMap.builder();
    fields.forEach(
        (name, text) -> {
          int index = Spelling.indexIn(COLUMNS, name);
          if (index >= 0 && !text.isBlank()) {
            given.put(COLUMNS.get(index), text.strip());
          }
        });
    Meter meter = new Meter(given.buildKeepingLast());
    meter.check();
    return meter;
  }

  /** Returns the one of {@link #COLUMNS} that a name means, if any. */
  public static Optional<String> columnFor(String name) {
    int index = Spelling.indexIn(COLUMNS, name);
    return index < 0 ? Optional.empty() : Optional.of(COLUMNS.get(index));
  }

  /** Returns the name under which a tariff sees a role's water. */
  public static String usageName(String role) {
    return USAGE + (role.equals(MAIN) ? "ccf" : role);
  }

  /** Returns the role other than main that a name such as {@code usage_irrigation} may mean. */
  public static Optional<String> roleOf(String usageName) {
    return Optional.of(usageName)
        .filter(name -> name.startsWith(USAGE))
        .map(name -> name.substring(USAGE.length()))
        .filter(role -> !role.equals(MAIN) && !role.equals(SUPPLY));
  }

  /** Returns {@link #MAIN}, {@link #DEDUCT}, {@link #SUPPLY} or a user's name, in lower case. */
  public String role() {
    return role;
  }

  public boolean isSupply() {
    return role.equals(SUPPLY);
  }

  /** Returns whether it counts water that reaches a customer, and that no other meter counts. */
  public boolean isDelivery() {
    return !isSupply() && !role.equals(DEDUCT);
  }

  /** Returns the columns that were given, as they were typed. */
  public Map<String, String> fields() {
    return fields;
  }

  public String sensorId() {
    return text("sensor_id");
  }

  /** Returns the column of the sensor's container that holds the volume. */
  public String column() {
    return fields.getOrDefault("column", STANDARD_COLUMN);
  }

  /** Returns the datastream that holds the volume in place of a column, or empty. */
  public String datastream() {
    return text("datastream");
  }

  /** Returns the id of its datastream, or else of the one that its column is. */
  public String datastreamOrColumn(Sensors sensors) {
    return datastream().isEmpty()
        ? Datastream.idOf(sensors.container(sensorId()), column())
        : datastream();
  }

  /**
   * Returns whether both read the same values of a sensor. The datastream {@code READING_m1#flow}
   * is the column {@code flow} of {@code m1}, whatever the prefix.
   */
  public boolean readsLike(Meter other) {
    if (datastream().isEmpty()) {
      return other.datastream().isEmpty()
          ? column().equalsIgnoreCase(other.column())
          : other.readsLike(this);
    }
    return other.datastream().isEmpty()
        ? Names.fold(datastream())
            .endsWith(Names.fold(Datastream.idOf(other.sensorId(), other.column())))
        : datastream().equalsIgnoreCase(other.datastream());
  }

  /** Returns whether readings are running totals rather than a volume each. */
  public boolean isRegister() {
    return register;
  }

  /** Returns whether an interval's time is its end rather than its start. */
  public boolean isEndStamped() {
    return endStamped;
  }

  /** Returns whether a reading at the very end of a span belongs to it, as a register's does. */
  public boolean countsEnd() {
    return isRegister() || endStamped;
  }

  /** Returns the unit as typed; empty means that of its column or datastream, or litres. */
  public String unit() {
    return text("unit");
  }

  public BigDecimal multiplier() {
    return multiplier;
  }

  /** Returns the litres that a reading of 1 stands for. */
  public BigDecimal litersPerUnit() {
    return unit().isEmpty() ? multiplier : multiplier.multiply(Volumes.litersPer(unit()));
  }

  /**
   * Returns the litres that a reading of 1 stands for if it was stored without a unit. With no unit
   * or multiplier of its own, a meter takes the unit that its column's name ends in, as {@code
   * volume_m3} does.
   */
  public BigDecimal litersPerUnstatedUnit() {
    if (!unit().isEmpty()
        || multiplier.compareTo(BigDecimal.ONE) != 0
        || !datastream().isEmpty()
        || column().equals(STANDARD_COLUMN)) {
      return litersPerUnit();
    }
    Matcher word = LAST_WORD.matcher(column());
    return word.matches() ? Volumes.find(word.group(1)).orElse(BigDecimal.ONE) : BigDecimal.ONE;
  }

  /** Returns whether it is an event logger, whose silence means that no water flowed. */
  public boolean isIrregular() {
    return text("interval").equalsIgnoreCase(IRREGULAR);
  }

  /** Returns whether its row says what its readings are, so that they need not be doubted. */
  public boolean isKindDeclared() {
    return fields.containsKey("kind") || isIrregular();
  }

  public Optional<Duration> interval() {
    return interval;
  }

  /** Returns the reading at which a register returns to 0. */
  public Optional<BigDecimal> wrapsAt() {
    return wrapsAt;
  }

  /** Returns the litres an hour above which a reading is not believed, if the row says. */
  public Optional<BigDecimal> maxFlow() {
    return maxFlow;
  }

  /** Returns the linked account; empty means whichever lists the sensor. */
  public String accountId() {
    return text("account_id");
  }

  /** Returns whether the row has any of {@code account_id}, {@code from} and {@code to}. */
  public boolean isLink() {
    return fields.containsKey("account_id") || isDated();
  }

  /**
   * Returns when the link holds, given the zone of its dates. An open end is {@link Nanos}' own.
   */
  public TimeRange span(ZoneId zone) {
    return isDated()
        ? new TimeRange(
            bound("from", zone, TimeRange.ALL.from()), bound("to", zone, TimeRange.ALL.to()))
        : TimeRange.ALL;
  }

  /** Returns this meter's settings with no link. */
  Meter unlinked() {
    return new Meter(ImmutableMap.copyOf(Maps.filterKeys(fields, c -> !LINK_COLUMNS.contains(c))));
  }

  /** Returns this meter for as much of its link as lies within some days, if any does. */
  Optional<Meter> within(Range<LocalDate> days) {
    Map<String, String> cut = new LinkedHashMap<>(fields);
    Instant from = bound("from", ZoneOffset.UTC, Instant.MIN);
    Instant to = bound("to", ZoneOffset.UTC, Instant.MAX);
    Instant first = days.lowerEndpoint().atStartOfDay().toInstant(ZoneOffset.UTC);
    Instant end = days.upperEndpoint().atStartOfDay().toInstant(ZoneOffset.UTC);
    if (!days.contains(LocalDate.MIN) && first.isAfter(from)) {
      cut.put("from", days.lowerEndpoint().toString());
    }
    if (days.upperEndpoint().isBefore(LocalDate.MAX) && end.isBefore(to)) {
      cut.put("to", days.upperEndpoint().toString());
    }
    return first.isBefore(to) && end.isAfter(from) ? Optional.of(parse(cut)) : Optional.empty();
  }

  /** Returns this meter with another's values, given or not, in the chosen columns. */
  Meter taking(Meter other, Predicate<String> columns) {
    Map<String, String> mixed = new LinkedHashMap<>();
    COLUMNS.forEach(
        column -> mixed.put(column, (columns.test(column) ? other : this).text(column)));
    return parse(mixed);
  }

  String text(String column) {
    return fields.getOrDefault(column, "");
  }

  private boolean isDated() {
    return fields.containsKey("from") || fields.containsKey("to");
  }

  private Instant bound(String column, ZoneId zone, Instant open) {
    return text(column).isEmpty() ? open : Times.parse(text(column), () -> zone);
  }

  private void check() {
    if (sensorId().isEmpty()) {
      throw new CisternException("Cannot have a meter without a sensor_id");
    }
    Sensors.check(sensorId());
    if (fields.containsKey("role") && !ROLE.matcher(role).matches()) {
      throw new CisternException(
          "Cannot use '%s' as role: write main, deduct, supply, or one word such as irrigation, but not ccf or month"
              .formatted(text("role")));
    }
    if (!accountId().isEmpty()) {
      Spelling.checkAccountId(accountId());
    }
    if (!unit().isEmpty()) {
      Volumes.litersPer(unit());
    }
    // The billing zone is not known yet, so the ends need only be in order in some zone.
    Instant from = bound("from", ZoneOffset.MAX, Instant.MIN);
    Instant to = bound("to", ZoneOffset.MIN, Instant.MAX);
    boolean bothLocal =
        !from.equals(bound("from", ZoneOffset.MIN, Instant.MIN))
            && !to.equals(bound("to", ZoneOffset.MAX, Instant.MAX));
    if ((bothLocal ? bound("to", ZoneOffset.MAX, Instant.MAX) : to).isBefore(from)) {
      throw new CisternException(
          "Cannot end a link at " + text("to") + ": it starts later, at " + text("from"));
    }
  }

  private boolean isSecondChoice(String column, String first, String second) {
    String text = fields.getOrDefault(column, first);
    if (!text.equalsIgnoreCase(first) && !text.equalsIgnoreCase(second)) {
      throw new CisternException(
          "Cannot use '%s' as %s: write %s or %s".formatted(text, column, first, second));
    }
    return text.equalsIgnoreCase(second);
  }

  private Optional<BigDecimal> positive(String column) {
    String text = fields.get(column);
    if (text == null) {
      return Optional.empty();
    }
    String refusal = "Cannot use '" + text + "' as " + column + ": write a number above 0";
    try {
      BigDecimal number = new BigDecimal(text);
      if (number.signum() <= 0
          || number.precision() > MAX_DIGITS
          || Math.abs((long) number.scale()) > MAX_DIGITS) {
        throw new CisternException(refusal);
      }
      return Optional.of(number);
    } catch (NumberFormatException e) {
      throw new CisternException(refusal + ", like 0.5", e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Meter that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return fields.toString();
  }
}
