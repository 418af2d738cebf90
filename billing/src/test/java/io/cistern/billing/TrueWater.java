package io.cistern.billing;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What one made-up house really drew, in whole litres for each hour. */
final class TrueWater {
  /** The chance, for each hour of the day, that a tap runs. */
  private static final double[] BUSY = {
    .1, .05, .05, .05, .1, .3, .8, .95, .8, .5, .4, .4, .5, .45, .35, .35, .45, .65, .85, .9, .8,
    .6, .4, .2
  };

  /** In litres an hour. */
  static final int WORST_LEAK = 40;

  private final long[] before;

  /** Makes a house of its own size and season, which may have a holiday, stand empty or leak. */
  TrueWater(int hours, SplittableRandom random) {
    double perUse = random.nextDouble(15, 110);
    double season = random.nextDouble(0, 0.4);
    int away = random.nextInt(hours);
    int back =
        away
            + 24
                * new int[] {0, 0, random.nextInt(3, 25), random.nextInt(30, 100)}
                    [random.nextInt(4)];
    int leakFrom = random.nextInt(hours);
    int leakTo = random.nextInt(6) > 0 ? 0 : leakFrom + 24 * random.nextInt(3, 60);
    int leak = random.nextInt(5, WORST_LEAK);
    before = new long[hours + 1];
    for (int hour = 0; hour < hours; hour++) {
      double size = perUse * (1 + season * StrictMath.sin(hour / 1400.0));
      boolean runs = random.nextDouble() < BUSY[hour % 24] && (hour < away || hour >= back);
      long used = runs ? Math.round(size * random.nextExponential()) : 0;
      before[hour + 1] = before[hour] + used + (hour >= leakFrom && hour < leakTo ? leak : 0);
    }
  }

  private TrueWater(long[] before) {
    this.before = before;
  }

  /** Returns this water with another amount, drawn evenly, from one hour up to another. */
  TrueWater with(int from, int to, long liters) {
    long[] other = before.clone();
    for (int hour = from + 1; hour < other.length; hour++) {
      other[hour] =
          hour <= to
              ? before[from] + liters * (hour - from) / (to - from)
              : before[hour] + liters - between(from, to);
    }
    return new TrueWater(other);
  }

  /** Returns the most that it ever drew in so many hours. */
  long mostIn(int hours) {
    return IntStream.range(0, before.length)
        .mapToLong(at -> between(at, at + hours))
        .max()
        .orElse(0);
  }

  long between(int fromHour, int toHour) {
    return upTo(toHour) - upTo(fromHour);
  }

  long upTo(int hour) {
    return before[Math.max(0, Math.min(before.length - 1, hour))];
  }
}
