package io.cistern.billing;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A made-up house: its true water, who lived there, and the readings as they were delivered, which
 * its {@link Quirk}s have damaged. Times are hours since {@link #START}.
 */
final class House {
  static final LocalDate START = LocalDate.of(2025, 1, 1);
  static final int MONTHS = 8;
  static final int END = hourOf(START.plusMonths(MONTHS));

  /** Readings go on for this long after the last month. */
  private static final int HOURS = END + 24 * 35;

  /** How a house's meter is read. */
  enum Kind {
    HOURLY_VOLUMES(1),
    DAILY_VOLUMES(24),
    HOURLY_DIAL(1),
    DAILY_DIAL(24),
    READ_BY_HAND(0);

    final int pace;

    Kind(int pace) {
      this.pace = pace;
    }

    boolean isDial() {
      return this != HOURLY_VOLUMES && this != DAILY_VOLUMES;
    }
  }

  /** What may be unusual about a house. The first ones are no faults, and must hold no bill. */
  enum Quirk {
    JITTER,
    OTHER_UNIT,
    OTHER_PACE,
    END_STAMPED,
    ROLLOVER,
    MOVE,
    EXCHANGE,
    EXCHANGE_UNDER_ONE_ID,
    /** Readings arrive up to two months late. */
    LATE,
    OUTAGE,
    LOSSY,
    CATCH_UP,
    STALL,
    DIES,
    MISREAD,
    ZEROS,
    OFFSET,
    NOT_A_NUMBER,
    RESET,
    FIRST_READ_ZERO,
    NEGATIVE_PAIR,
    SENT_TWICE,
    TWO_ZONES,
    DAY_TOTALS,
    DAY_COUNTER,
    KIND_NOT_DECLARED,
    SOURCE_ESTIMATES,
    SHRINKS_TO_CUBIC_METERS;

    boolean isFault() {
      return compareTo(LATE) >= 0;
    }

    boolean suits(Kind kind) {
      return switch (this) {
        case OTHER_PACE, NEGATIVE_PAIR, DAY_TOTALS -> kind == Kind.HOURLY_VOLUMES;
        case END_STAMPED, CATCH_UP, SENT_TWICE, SHRINKS_TO_CUBIC_METERS -> !kind.isDial();
        case TWO_ZONES -> kind == Kind.DAILY_VOLUMES;
        case DAY_COUNTER -> kind.pace == 1;
        case OFFSET -> kind.isDial() && kind.pace > 0;
        case STALL, LOSSY -> kind.pace > 0;
        case ROLLOVER, EXCHANGE_UNDER_ONE_ID, ZEROS, RESET, FIRST_READ_ZERO, KIND_NOT_DECLARED ->
            kind.isDial();
        default -> true;
      };
    }
  }

  /** A reading on its way. A volume is that of the hours from {@code hour} on. */
  static final class Sent {
    final int hour;
    int hours;
    int sensor;
    long seconds;
    double liters;
    int arrival;
    boolean estimated;

    Sent(int hour, int hours, double liters) {
      this.hour = hour;
      this.hours = hours;
      this.liters = liters;
      this.arrival = hour + hours;
    }
  }

  /** The hours for which an account had the house. */
  record Tenancy(String account, int from, int to) {}

  final String name;
  final Kind kind;
  final Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
  final TrueWater water;
  final List<Sent> sent = new ArrayList<>();
  final List<Tenancy> tenancies = new ArrayList<>();
  final SplittableRandom random;

  /** The litres at which its dial returns to 0. */
  final long dial;

  /** The hours in which its radio said "no change" while water flowed. */
  int stalledFrom;

  int stalledTo;

  /** The hour of the first read of a new meter that nobody was told of. */
  int resetAt;

  /** The litres that its dial showed at first. */
  long firstShown;

  /** The faults that it is spared, as another house's twin. */
  final Set<Quirk> spared;

  private final long seed;
  private final int move;
  private final int exchange;

  House(long seed) {
    this(seed, Set.of(), UnaryOperator.identity(), OptionalLong.empty());
  }

  private House(
      long seed, Set<Quirk> spared, UnaryOperator<TrueWater> use, OptionalLong dialAtFirst) {
    this.seed = seed;
    this.spared = spared;
    this.name = "H" + seed;
    this.random = new SplittableRandom(seed);
    this.kind = Kind.values()[random.nextInt(Kind.values().length)];
    this.water = use.apply(new TrueWater(HOURS + 24, random));
    for (int wanted = random.nextInt(4); quirks.size() < wanted; ) {
      Quirk quirk = Quirk.values()[random.nextInt(Quirk.values().length)];
      if (quirk.suits(kind)) {
        quirks.add(quirk);
      }
    }
    this.dial = kind == Kind.READ_BY_HAND ? 10_000_000 : 1_000_000;
    this.move = has(Quirk.MOVE) ? someMidnight() : 0;
    this.exchange = has(Quirk.EXCHANGE) || has(Quirk.EXCHANGE_UNDER_ONE_ID) ? someMidnight() : 0;
    tenancies.add(new Tenancy(name, 0, move > 0 ? move : HOURS));
    if (move > 0) {
      tenancies.add(new Tenancy(name + "-next", move, HOURS));
    }
    if (kind.isDial()) {
      readDial(dialAtFirst);
    } else {
      readVolumes();
    }
    if (!spared.containsAll(EnumSet.allOf(Quirk.class))) {
      new Damage(this).apply();
    }
  }

  static int hourOf(LocalDate day) {
    return (int)
        Duration.between(START.atStartOfDay(Utility.ZONE), day.atStartOfDay(Utility.ZONE))
            .toHours();
  }

  static Instant timeOf(int hour) {
    return START.atStartOfDay(Utility.ZONE).plusHours(hour).toInstant();
  }

  boolean has(Quirk quirk) {
    return quirks.contains(quirk);
  }

  boolean isHealthy() {
    return quirks.stream().noneMatch(Quirk::isFault);
  }

  /** Returns the litres that a value of 1 stands for. */
  int unit() {
    return has(Quirk.OTHER_UNIT) ? 1000 : 1;
  }

  String sensor(int number) {
    return name + "-" + (has(Quirk.EXCHANGE_UNDER_ONE_ID) ? 0 : number);
  }

  /** Returns its rows of a meters file. */
  List<String> meters() {
    String settings =
        (kind.isDial() && !has(Quirk.KIND_NOT_DECLARED) ? " kind=register" : "")
            + (has(Quirk.OTHER_UNIT) ? " unit=m3" : "")
            + (has(Quirk.END_STAMPED) ? " stamped=end" : "")
            + (has(Quirk.ROLLOVER) ? " wraps_at=" + dial / unit() : "");
    List<String> rows = new ArrayList<>();
    for (Tenancy tenancy : tenancies) {
      List<Integer> ends =
          exchange > tenancy.from && exchange < tenancy.to
              ? List.of(tenancy.from, exchange, tenancy.to)
              : List.of(tenancy.from, tenancy.to);
      for (int i = 1; i < ends.size(); i++) {
        rows.add(
            sensor(exchange > 0 && ends.get(i) > exchange ? 1 : 0)
                + settings
                + (" account_id=" + tenancy.account)
                + (" from=" + (ends.get(i - 1) == 0 ? "" : dateOf(ends.get(i - 1))))
                + (" to=" + (ends.get(i) == HOURS ? "" : dateOf(ends.get(i)))));
      }
    }
    return rows;
  }

  /** Returns the hours at which a link starts or ends. */
  List<Integer> linkEnds() {
    return Stream.of(move, exchange).filter(hour -> hour > 0).toList();
  }

  /** Returns this house with other water and without some faults. All else befalls it alike. */
  House twin(Set<Quirk> without, TrueWater use, long dialAtFirst) {
    return new House(seed, without, own -> use, OptionalLong.of(dialAtFirst));
  }

  /** Returns this house with its readings as its meter made them. */
  House undamaged() {
    return twin(EnumSet.allOf(Quirk.class), water, firstShown);
  }

  @Override
  public String toString() {
    return name + " " + kind + " " + quirks;
  }

  private static LocalDate dateOf(int hour) {
    return LocalDate.ofInstant(timeOf(hour), Utility.ZONE);
  }

  private int someMidnight() {
    int hour;
    do {
      hour = hourOf(START.plusDays(random.nextInt(20, END / 24 - 5)));
    } while (hour == move);
    return hour;
  }

  /** Returns the hours at which the meter is read. */
  private SortedSet<Integer> hours() {
    SortedSet<Integer> hours = new TreeSet<>();
    if (kind == Kind.READ_BY_HAND) {
      hours.add(0);
      for (int month = 1; month <= MONTHS + 1; month++) {
        hours.add(
            hourOf(START.plusMonths(month).plusDays(random.nextInt(-2, 3)))
                + random.nextInt(8, 17));
      }
      if (move > 0 && random.nextBoolean()) {
        hours.add(move + 10);
      }
    } else if (kind.pace == 24) {
      START.datesUntil(dateOf(HOURS)).forEach(day -> hours.add(hourOf(day)));
    } else {
      int slowFrom = has(Quirk.OTHER_PACE) ? random.nextInt(END) : HOURS;
      int slowTo = slowFrom + 24 * random.nextInt(10, 200);
      for (int hour = 0; hour < HOURS; hour += hour >= slowFrom && hour < slowTo ? 4 : 1) {
        hours.add(hour);
      }
    }
    return hours;
  }

  private void readVolumes() {
    List<Integer> hours = List.copyOf(hours());
    for (int i = 1; i < hours.size(); i++) {
      int from = hours.get(i - 1);
      Sent one = new Sent(from, hours.get(i) - from, (double) water.between(from, hours.get(i)));
      one.sensor = exchange > 0 && from >= exchange ? 1 : 0;
      sent.add(one);
    }
  }

  /** At an exchange, the fitter reads the old meter, and a minute later the new one. */
  private void readDial(OptionalLong dialAtFirst) {
    long first =
        has(Quirk.ROLLOVER)
            ? dial - water.upTo(random.nextInt(END)) - 1
            : random.nextLong(dial / 5, dial / 2);
    firstShown = dialAtFirst.orElse(first);
    int fitted = exchange > 0 ? exchange + 10 : HOURS * 2;
    SortedSet<Integer> hours = hours();
    if (exchange > 0) {
      hours.add(fitted);
    }
    for (int hour : hours) {
      if (hour <= fitted) {
        long shown = firstShown + water.upTo(hour);
        sent.add(new Sent(hour, 0, (double) (has(Quirk.ROLLOVER) ? shown % dial : shown)));
      }
      if (hour >= fitted) {
        Sent one = new Sent(hour, 0, (double) water.between(fitted, hour));
        one.sensor = 1;
        one.seconds = hour == fitted ? 60 : 0;
        sent.add(one);
      }
    }
  }
}
