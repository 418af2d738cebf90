package io.cistern.town;

import com.google.common.math.LongMath;
import io.cistern.CisternException;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Bucket;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import io.cistern.container.SeriesWrite;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A town of any size whose meters all work, each with an account of its own. Immutable.
 *
 * <p>Half of all readings are 0 litres and the rest are exponential, with a mean of 12 litres a
 * quarter hour. Pressure is normal, with a deviation of 0.8, around a level from 60 to 65 psi. A
 * reading depends only on the seed, its meter and its slot, so parts can be made in any order.
 *
 * @param jitter whether each reading is late by a random number of milliseconds
 * @param noise whether values keep all their digits, instead of one decimal
 */
public record Town(
    int meters,
    int days,
    int readingsPerDay,
    LocalDate firstDay,
    ZoneId zone,
    long seed,
    boolean jitter,
    boolean noise) {
  public static final LocalDate DEFAULT_FIRST_DAY = LocalDate.of(2026, 6, 1);
  public static final Schema SCHEMA =
      Schema.keyed(
          Column.of("timestamp", ColumnType.TIMESTAMP),
          Column.of("liters", ColumnType.DOUBLE),
          Column.of("psi", ColumnType.DOUBLE));

  private static final int SECONDS_PER_DAY = 86_400;
  private static final int MAX_DAYS = 20_000;
  private static final long MAX_JITTER_MILLIS = 30_000;
  private static final double LITERS_PER_DAY_OF_FLOW = 12.0 * 96;
  private static final long ODD_STRIDE = 0xD1342543DE82EF95L;

  public Town {
    if (meters < 1) {
      throw new CisternException("Cannot make a town of " + meters + " meters");
    }
    if (days < 1 || days > MAX_DAYS) {
      throw new CisternException("Cannot make " + days + " days: choose from 1 to " + MAX_DAYS);
    }
    if (readingsPerDay < 1 || SECONDS_PER_DAY % readingsPerDay != 0) {
      throw new CisternException(
          "Cannot space "
              + readingsPerDay
              + " readings a day by whole seconds: try 1, 24, 96 or 1440");
    }
    if (firstDay.getYear() < 1900 || firstDay.getYear() > 2200) {
      throw new CisternException("Cannot start on " + firstDay + ": choose from 1900 to 2200");
    }
  }

  /** Returns a town that starts on {@link #DEFAULT_FIRST_DAY} in UTC. */
  public static Town of(int meters, int days, int readingsPerDay) {
    return new Town(
        meters, days, readingsPerDay, DEFAULT_FIRST_DAY, ZoneOffset.UTC, 1, false, false);
  }

  public Town startingOn(LocalDate day, ZoneId in) {
    return new Town(meters, days, readingsPerDay, day, in, seed, jitter, noise);
  }

  public Town withSeed(long other) {
    return new Town(meters, days, readingsPerDay, firstDay, zone, other, jitter, noise);
  }

  public Town withJitter(boolean on) {
    return new Town(meters, days, readingsPerDay, firstDay, zone, seed, on, noise);
  }

  public Town withNoise(boolean on) {
    return new Town(meters, days, readingsPerDay, firstDay, zone, seed, jitter, on);
  }

  /** Returns the id of a meter. Meters are counted from 0, and the first is {@code m1}. */
  public static String sensorId(int meter) {
    return "m" + (meter + 1);
  }

  /** Returns the id of a meter's account. The first is {@code A-1001}. */
  public static String accountId(int meter) {
    return "A-" + (meter + 1001L);
  }

  public TimeRange range() {
    return new TimeRange(midnight(0), midnight(days));
  }

  /** Returns how many readings each meter has. A change of the clocks adds or removes some. */
  public int slots() {
    return firstSlot(days);
  }

  /** Returns all readings of a meter, with the columns liters and psi. */
  public Batch readings(int meter) {
    return readings(meter, 0, slots());
  }

  /** Returns a meter's readings on one day, counted from 0. */
  public Batch day(int meter, int day) {
    return readings(meter, firstSlot(day), firstSlot(day + 1));
  }

  /** Returns a meter's readings from one slot up to, but without, another. */
  public Batch readings(int meter, int fromSlot, int toSlot) {
    SplittableRandom ofMeter = new SplittableRandom(seed * ODD_STRIDE + meter);
    double level = ofMeter.nextDouble(60, 65);
    long meterSeed = ofMeter.nextLong();
    long start = Nanos.of(midnight(0));
    long step = stepSeconds() * Nanos.PER_SECOND;
    long latest = Math.min(MAX_JITTER_MILLIS, step / Nanos.PER_MILLI / 10);
    double mean = LITERS_PER_DAY_OF_FLOW / readingsPerDay;
    long[] times = new long[toSlot - fromSlot];
    long[] liters = new long[times.length];
    long[] psi = new long[times.length];
    for (int row = 0; row < times.length; row++) {
      int slot = fromSlot + row;
      SplittableRandom random = new SplittableRandom(meterSeed + slot * ODD_STRIDE);
      liters[row] = word(random.nextBoolean() ? 0 : mean * random.nextExponential());
      psi[row] = word(random.nextGaussian(level, 0.8));
      times[row] = start + slot * step + (jitter ? random.nextLong(latest) * Nanos.PER_MILLI : 0);
    }
    return new Batch(
        times,
        List.of(
            Vector.ofWords("liters", ColumnType.DOUBLE, liters, new BitSet(0)),
            Vector.ofWords("psi", ColumnType.DOUBLE, psi, new BitSet(0))));
  }

  /** Returns the write that puts readings into a meter's container. */
  public static SeriesWrite write(int meter, Batch readings) {
    return new SeriesWrite(
        ContainerInfo.timeSeries("READING_" + sensorId(meter), SCHEMA)
            .withBucket(Bucket.suiting(readings)),
        readings);
  }

  private long word(double value) {
    return Double.doubleToRawLongBits(noise ? value : Math.rint(value * 10) / 10);
  }

  private long stepSeconds() {
    return SECONDS_PER_DAY / readingsPerDay;
  }

  private int firstSlot(int day) {
    long seconds = Duration.between(midnight(0), midnight(day)).toSeconds();
    return Math.toIntExact(LongMath.divide(seconds, stepSeconds(), RoundingMode.CEILING));
  }

  private Instant midnight(int day) {
    return firstDay.plusDays(day).atStartOfDay(zone).toInstant();
  }
}
