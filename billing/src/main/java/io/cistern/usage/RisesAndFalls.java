package io.cistern.usage;

import io.cistern.column.Nanos;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;

/** How some readings rise and fall, which tells volumes from a dial or a day counter. */
final class RisesAndFalls {
  /** A constant flow never falls either, and may change its level once or twice. */
  private static final int LEAST_RISES = 3;

  /** A dial rises at least this many times for each time that it falls. */
  private static final int RISES_PER_FALL = 4;

  /** A change is slight if it is within this share of the value. */
  private static final double SLIGHT = 0.02;

  private static final int MOSTLY = 30;

  /** A pattern on this many days in a row is no chance. */
  private static final int DAYS = 6;

  /** With fewer rises than this, a few days of use after a holiday may climb as steadily. */
  private static final int BEYOND_CHANCE = 16;

  private static final long ABOUT_A_DAY = 20 * Nanos.PER_HOUR;
  private static final long WEEK = 7 * Nanos.PER_DAY;

  private final Reads reads;
  private final int first;
  private final int end;
  private final boolean seldom;
  private final Set<Double> peaks = new HashSet<>();
  private int rises;
  private int falls;
  private int climb;
  private int longestClimb;
  private int slightRises;
  private int slightFalls;

  /** Values above 0 that repeat the one before. */
  private int repeats;

  /** Falls that come about a day or more after the last. */
  private int dailyFalls;

  /** Falls to a small part of the value before. */
  private int resets;

  /**
   * Looks at the readings from one index up to another, or at enough to see that they are volumes.
   *
   * @param estimates the readings that their source estimated, from which even a dial may fall
   */
  RisesAndFalls(Reads reads, int first, int end, BitSet estimates) {
    this.reads = reads;
    this.first = first;
    this.end = end;
    this.seldom =
        end - first > 1 && (reads.times[end - 1] - reads.times[first]) / (end - first - 1) >= WEEK;
    double last = reads.value(first);
    long lastFall = Long.MIN_VALUE / 2;
    for (int i = first + 1; i < end && !arePlainlyVolumes(); i++) {
      double value = reads.value(i);
      // Among reads that are taken by hand, a 0 is one that could not be taken, or the fitter's.
      if (Double.isNaN(value)
          || (seldom && value == 0 && reads.times[i] - reads.times[i - 1] >= ABOUT_A_DAY)) {
        continue;
      }
      boolean slight = Math.abs(value - last) <= SLIGHT * last;
      if (value < last && slight && estimates.get(i - 1)) {
        last = value;
        continue;
      }
      if (value < last) {
        falls++;
        slightFalls += slight ? 1 : 0;
        resets += value <= last / RISES_PER_FALL ? 1 : 0;
        dailyFalls += reads.times[i] - lastFall >= ABOUT_A_DAY ? 1 : 0;
        lastFall = reads.times[i];
        peaks.add(last);
      } else if (value > last) {
        rises++;
        slightRises += slight ? 1 : 0;
      } else if (value > 0) {
        repeats++;
      }
      climb = value > last ? climb + 1 : 0;
      longestClimb = Math.max(longestClimb, climb);
      last = value;
    }
  }

  /** Returns whether they move too seldom to show what they are. */
  boolean saysLittle(int enough) {
    return moves() < enough && !arePlainlyVolumes();
  }

  private boolean arePlainlyVolumes() {
    return falls - dailyFalls > 8 + rises / RISES_PER_FALL;
  }

  int moves() {
    return rises + falls;
  }

  boolean onlyClimbs(int times) {
    return falls == 0 && rises >= times;
  }

  /** Returns whether they climb far more often than a day's pattern of use could. */
  boolean mostlyClimbs() {
    return rises >= MOSTLY * Math.max(1, falls);
  }

  /**
   * Returns whether they climbed as a new dial does in a house that is mostly empty: for longer
   * than chance explains, or nearly so and then stood.
   */
  boolean climbsBriefly() {
    return falls == 0 && longestClimb >= (repeats >= DAYS ? DAYS : BEYOND_CHANCE / 2);
  }

  boolean isDial() {
    int steps = end - first - 1;
    int half = (end - first) / 2;
    if (rises == 0 || rises < RISES_PER_FALL * (seldom ? falls - resets : falls)) {
      return false;
    } else if (seldom) {
      return true;
    } else if (falls > 0) {
      long higher =
          IntStream.range(first, end - half)
              .filter(i -> reads.value(i + half) > reads.value(i))
              .count();
      return rises >= BEYOND_CHANCE && 10 * higher >= 9L * (end - half - first);
    }
    boolean gentle = reads.value(end - 1) <= 1.5 * reads.value(first);
    return rises >= BEYOND_CHANCE
        || (rises >= LEAST_RISES && reads.value(first + half / 2) > 0)
        || (rises >= 2 && rises == steps)
        || (2 * rises >= steps && gentle);
  }

  /** Returns whether they mostly creep upwards, whatever wrong reads lie among them. */
  boolean creeps() {
    return 2 * slightRises >= moves() && slightRises > RISES_PER_FALL * slightFalls;
  }

  /**
   * Returns whether a seldom reading, from one index up to another, is under a hundredth of two
   * large ones that lie close together: a dial's, before it was replaced or could not be read.
   *
   * @param largePerDay in the readings' own unit
   */
  boolean fellFromDial(int from, int to, double largePerDay) {
    if (!seldom) {
      return false;
    }
    double daysEach = Usual.days(reads.times[end - 1] - reads.times[first]) / (end - first - 1);
    // The reading before the first may reach into the span.
    int lowest =
        IntStream.range(Math.max(0, from - 1), to)
            .reduce((one, other) -> reads.value(other) < reads.value(one) ? other : one)
            .orElse(0);
    double least = Math.max(largePerDay * daysEach, 100 * reads.value(lowest));
    for (int earlier = first; earlier < lowest; earlier++) {
      double value = reads.value(earlier);
      for (int later = earlier + 1; value > least && later < end; later++) {
        if (reads.value(later) > value && reads.value(later) <= value * (1 + SLIGHT)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A counter keeps its value while no water flows, and falls only when it starts again. */
  boolean isCounter() {
    if (falls == 0 || 4 * dailyFalls < 3 * falls || 2 * resets < falls) {
      return false;
    }
    boolean keeps = repeats >= falls && peaks.size() > 1 && 2 * rises >= 3 * falls;
    boolean severalEachDay =
        reads.times[end - 1] - reads.times[first] < (end - first) * ABOUT_A_DAY / 2;
    // With few readings a day, the first is no small part of the last; but no day has two falls.
    boolean oneFallEachDay = falls >= DAYS && dailyFalls == falls && rises >= LEAST_RISES * falls;
    return ((keeps || oneFallEachDay) && severalEachDay)
        || (rises >= BEYOND_CHANCE
            && rises >= RISES_PER_FALL * falls
            && 10 * resets >= 8 * falls
            && isMostlyAboveZero());
  }

  /** Leaves out the days without any use, in which a counter shows 0 too. */
  private boolean isMostlyAboveZero() {
    int above = 0;
    int zeros = 0;
    int before = -1;
    for (int i = first; i < end; i++) {
      if (reads.value(i) > 0) {
        above++;
        zeros +=
            before >= 0 && reads.times[i] - reads.times[before] <= Nanos.PER_DAY
                ? i - before - 1
                : 0;
        before = i;
      }
    }
    return above > zeros;
  }

  boolean startsAgainOften() {
    return resets > 1;
  }
}
