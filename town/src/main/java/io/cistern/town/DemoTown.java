package io.cistern.town;

import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;

/** A dozen households over two months, in which some of what goes wrong with meters does. */
public final class DemoTown {
  public static final ZoneId ZONE = ZoneId.of("America/Los_Angeles");

  /** The month in which the stories happen. The one before it is uneventful. */
  public static final YearMonth MONTH = YearMonth.of(2026, 6);

  /** Something that happens to an account in {@link #MONTH}. */
  public record Story(String accountId, String what) {}

  private static final int HOUSEHOLDS = 12;
  private static final int SILENT = 1;
  private static final int LEAKING = 2;
  private static final int SPIKING = 3;
  private static final int ROLLING = 4;
  private static final int EXCHANGED = 6;
  private static final int MOVING = 8;
  private static final int DEAD = 10;
  private static final int NEWCOMER = HOUSEHOLDS;

  public static final List<Story> STORIES =
      List.of(
          story(SILENT, "Gap: m2 sent nothing on 20 and 21 June"),
          story(LEAKING, "Leak: water has run through m3 day and night since 18 June"),
          story(SPIKING, "Spike: m4 reported 9,000 L in a quarter hour on 10 June"),
          story(ROLLING, "Rollover: the register of m5 passed 100,000 and began again at 0"),
          story(EXCHANGED, "Exchange: m7 was replaced by m7b, which began at 0, on 12 June"),
          story(MOVING, "Move: left the house with m9 on 16 June"),
          story(NEWCOMER, "Move: took over m9 on 16 June"),
          story(DEAD, "Dead meter: m11 has been silent since 9 June"));

  private static final String NEW_METER = "m7b";
  private static final int WRAPS_AT = 100_000;
  private static final Instant START = june(1).atZone(ZONE).minusMonths(1).toInstant();
  private static final Instant END = june(1).atZone(ZONE).plusMonths(1).plusDays(2).toInstant();
  private static final Instant EXCHANGE = june(12).plus(Duration.ofHours(10));
  private static final Instant SPIKE = june(10).plus(Duration.ofHours(14));
  private static final LocalDate MOVE = MONTH.atDay(16);
  private static final Duration STEP = Duration.ofMinutes(15);

  /** The chance, for each hour of the day, that a tap runs in a quarter of it. */
  private static final double[] BUSY = {
    .06, .03, .02, .02, .05, .25, .7, .9, .75, .45, .35, .35, .45, .4, .3, .3, .4, .6, .8, .85, .7,
    .55, .35, .15
  };

  private DemoTown() {}

  /** Returns the file that holds the reads of the meters with a register. */
  public static Path registers(TownFiles files) {
    return files.folder().resolve("registers.csv");
  }

  /** Writes the town's files, and {@link #registers} beside them. They are the same every time. */
  public static void write(TownFiles files) throws IOException {
    Files.createDirectories(files.folder());
    files.writeTariff(MONTH.atDay(1).withDayOfYear(1));
    writeAccounts(files);
    writeMeters(files);
    try (ReadingsCsv intervals = new ReadingsCsv(files.readings(), "liters,psi");
        ReadingsCsv registers = new ReadingsCsv(registers(files), "register,psi")) {
      for (int meter = 0; meter < HOUSEHOLDS; meter++) {
        String sensor = Town.sensorId(meter);
        Batch flow = flow(meter);
        switch (meter) {
          case ROLLING -> registers.write(sensor, register(flow, 76_000, WRAPS_AT));
          case EXCHANGED -> {
            int at = flow.firstAtOrAfter(Nanos.of(EXCHANGE));
            registers.write(sensor, register(flow.slice(0, at + 1), 412_000, Integer.MAX_VALUE));
            registers.write(NEW_METER, register(flow.slice(at, flow.size()), 0, Integer.MAX_VALUE));
          }
          default -> intervals.write(sensor, flow);
        }
      }
    }
  }

  private static void writeAccounts(TownFiles files) throws IOException {
    try (Writer out = Files.newBufferedWriter(files.accounts());
        RecordWriter accounts = TownFiles.openAccounts(out)) {
      for (int index = 0; index <= NEWCOMER; index++) {
        boolean dated = index == EXCHANGED || index == MOVING || index == NEWCOMER;
        accounts.write(TownFiles.household(index, dated ? null : Town.sensorId(index)));
      }
    }
  }

  private static void writeMeters(TownFiles files) throws IOException {
    List<String> columns =
        List.of("sensor_id", "kind", "column", "wraps_at", "account_id", "from", "to");
    String exchanged = Town.accountId(EXCHANGED);
    String house = Town.sensorId(MOVING);
    try (Writer out = Files.newBufferedWriter(files.meters());
        RecordWriter meters = RecordWriter.open(Format.CSV, columns, out)) {
      meters.row(Town.sensorId(ROLLING), "register", "register", WRAPS_AT, null, null, null);
      meters.row(Town.sensorId(EXCHANGED), "register", "register", null, exchanged, null, EXCHANGE);
      meters.row(NEW_METER, "register", "register", null, exchanged, EXCHANGE, null);
      meters.row(house, "interval", "liters", null, Town.accountId(MOVING), null, MOVE);
      meters.row(house, "interval", "liters", null, Town.accountId(NEWCOMER), MOVE, null);
    }
  }

  private static Batch flow(int meter) {
    Random random = new Random(7919L * (meter + 1));
    double thirst = 9 + (meter * 5 % 11);
    double level = 60 + meter % 6;
    Batch readings = new Batch();
    Vector liters = readings.addColumn("liters", ColumnType.DOUBLE);
    Vector psi = readings.addColumn("psi", ColumnType.DOUBLE);
    for (Instant time = START; time.isBefore(END); time = time.plus(STEP)) {
      double busy = BUSY[time.atZone(ZONE).getHour()];
      double used =
          random.nextDouble() < busy ? -thirst * StrictMath.log(1 - random.nextDouble()) : 0;
      double pressure = level - 3 * busy + 0.4 * random.nextGaussian();
      if (meter == LEAKING && !time.isBefore(june(18))) {
        used += 11 + random.nextDouble();
        pressure -= 2.5;
      }
      boolean gap = meter == SILENT && new TimeRange(june(20), june(22)).contains(time);
      if (!gap && !(meter == DEAD && !time.isBefore(june(9)))) {
        readings.addTime(Nanos.of(time));
        liters.addDouble(meter == SPIKING && time.equals(SPIKE) ? 9000 : tenths(used));
        psi.addDouble(tenths(pressure));
      }
    }
    return readings;
  }

  /** Returns what a register of whole litres shows at the start of each interval. */
  private static Batch register(Batch flow, double opening, int wrapsAt) {
    Vector register = new Vector("register", ColumnType.DOUBLE);
    double total = opening;
    for (int row = 0; row < flow.size(); row++) {
      register.addDouble(Math.floor(total) % wrapsAt);
      total += flow.column(0).getDouble(row);
    }
    return flow.withColumns(List.of(register, flow.column(1)));
  }

  private static double tenths(double value) {
    return Math.rint(value * 10) / 10;
  }

  private static Instant june(int day) {
    return MONTH.atDay(day).atStartOfDay(ZONE).toInstant();
  }

  private static Story story(int household, String what) {
    return new Story(Town.accountId(household), what);
  }
}
