package io.cistern.container;

import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import java.time.Duration;
import java.util.Arrays;

/**
 * How much of a time series one HBase row holds, in UTC. A series whose rows grow large changes to
 * a shorter one.
 */
public enum Bucket {
  MONTH,
  DAY,
  HOUR;

  private static final long NANOS_PER_DAY = Duration.ofDays(1).toNanos();

  /** This many days of readings show a sensor's pace, however they are spaced within a day. */
  private static final int TELLING_DAYS = 14;

  private static final int MOST_A_DAY_FOR_MONTHS = 2880;

  /** Returns the bucket that keeps rows to about 100,000 readings at the batch's pace. */
  public static Bucket suiting(Batch readings) {
    long[] times = Arrays.copyOf(readings.times(), Math.min(readings.size(), 256));
    Arrays.sort(times);
    long[] gaps = new long[times.length];
    int count = 0;
    for (int i = 1; i < times.length; i++) {
      gaps[count] = times[i] - times[i - 1];
      count += gaps[count] > 0 ? 1 : 0;
    }
    Arrays.sort(gaps, 0, count);
    long seconds = count < 8 ? Long.MAX_VALUE : gaps[count / 2] / Nanos.PER_SECOND;
    return seconds >= 30 || comesInBursts(readings) ? MONTH : seconds >= 1 ? DAY : HOUR;
  }

  /** An event logger is fast while water runs, and silent for the rest of the day. */
  private static boolean comesInBursts(Batch readings) {
    long days =
        Arrays.stream(readings.times(), 0, readings.size())
            .map(time -> Math.floorDiv(time, NANOS_PER_DAY))
            .distinct()
            .count();
    return days >= TELLING_DAYS && readings.size() <= days * MOST_A_DAY_FOR_MONTHS;
  }
}
