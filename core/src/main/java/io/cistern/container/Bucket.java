package io.cistern.container;

import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import java.util.Arrays;
import java.util.stream.IntStream;

/** How much of a time series one HBase row holds, in UTC. It is fixed when the series is made. */
public enum Bucket {
  MONTH,
  DAY,
  HOUR;

  /** Returns the bucket that keeps rows to about 100,000 readings at the batch's median spacing. */
  public static Bucket suiting(Batch readings) {
    long[] times = Arrays.copyOf(readings.times(), Math.min(readings.size(), 256));
    Arrays.sort(times);
    long[] gaps =
        IntStream.range(1, times.length)
            .mapToLong(i -> times[i] - times[i - 1])
            .filter(gap -> gap > 0)
            .sorted()
            .toArray();
    long seconds = gaps.length < 8 ? Long.MAX_VALUE : gaps[gaps.length / 2] / Nanos.PER_SECOND;
    return seconds >= 30 ? MONTH : seconds >= 1 ? DAY : HOUR;
  }
}
