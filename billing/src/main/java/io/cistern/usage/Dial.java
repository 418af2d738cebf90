package io.cistern.usage;

import com.google.common.base.Suppliers;
import io.cistern.account.Meter;
import io.cistern.column.Nanos;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** The arithmetic of one register's reads, in litres: what can lie between two of them. */
final class Dial {
  /** A dial this many times larger than reverse flow is not taken to go nearly round at once. */
  private static final int ROOMY = 100;

  /** A step is far from the usual use if it is more or less by this factor. */
  private static final double UNUSUAL = 1.5;

  /** A busy time has this many times the usual use. */
  private static final double BUSY = 1.25;

  final Reads reads;

  /** The largest fall that is reverse flow. */
  final double reverse;

  private final Rules rules;
  private final double factor;
  private final double maxFlow;
  private final double wrap;
  private final Supplier<Double> litersPerDay = Suppliers.memoize(this::findLitersPerDay);

  Dial(Reads reads, Meter meter, Scale scale, Rules rules) {
    this.reads = reads;
    this.rules = rules;
    this.factor = scale.factor();
    this.maxFlow = rules.maxFlow(meter);
    this.reverse = rules.get(Rules.Threshold.REVERSE_LITERS) + Rules.SLACK_LITERS;
    this.wrap = meter.wrapsAt().map(at -> at.doubleValue() * factor).orElse(0.0);
  }

  double liters(int read) {
    return reads.value(read) * factor;
  }

  /**
   * Returns the water from one read to a later one, through a rollover where that is believable.
   */
  double rise(int before, int after) {
    return plainRise(before, after) + turns(before, after) * wrap;
  }

  /** Returns 1 if the dial went round between two reads, -1 if it went back across 0, else 0. */
  int turns(int before, int after) {
    if (wrap == 0 || isAboveWrap(before) || isAboveWrap(after) || reads.value(after) < 0) {
      return 0;
    }
    double rise = plainRise(before, after);
    if (rise < -reverse) {
      double through = rise + wrap;
      return through > 0
              && !isBlank(before, after, through)
              && through <= wrap / 2
              && through <= mostLiters(before, after)
              && (isOrdinary(through, before, after) || through <= ofAnyHouse(before, after))
          ? 1
          : 0;
    }
    // A first read of 0 is one that was not taken, not one just past a rollover.
    boolean taken = before > 0 || reads.value(before) != 0;
    return taken
            && wrap > ROOMY * reverse
            && rise > wrap / 2
            && (rise - wrap >= -reverse
                || (isOrdinary(wrap - rise, before, after) && !isOrdinary(rise, before, after)))
        ? -1
        : 0;
  }

  /**
   * A long step that ends on exactly 0 is more likely a read that could not be taken. If it is the
   * last, about the usual use, and the next read is days away, it serves for an estimate.
   */
  private boolean isBlank(int before, int after, double through) {
    if (reads.value(after) != 0) {
      return false;
    }
    double expected = expected(before, after);
    boolean serves =
        after + 1 == reads.size && isLong(before, after) && CatchUps.fits(through, expected);
    return !serves && Math.max(through, expected) > ROOMY * Math.max(factor, reverse / 10);
  }

  /** Returns whether no meter of this size could rise so between two reads. */
  boolean isImpossible(int before, int after) {
    return rise(before, after) > mostLiters(before, after)
        || (isAboveWrap(after) && !isAboveWrap(before));
  }

  /** Returns whether so much time passed that the dial has more likely gone round unseen. */
  boolean hidesTurn(int before, int after) {
    return wrap > 0
        && isLong(before, after)
        && expected(before, after) > rise(before, after) + wrap / 2;
  }

  /**
   * Returns whether a new meter, put in between a read and the next, explains them better than the
   * old one: the next is no more than the usual use, but the step is far from that.
   */
  boolean mayBeNewMeter(int before) {
    int after = before + 1;
    double rise = rise(before, after);
    if (!isLong(before, after) || rise <= 0 || liters(before) <= reverse) {
      return false;
    }
    double usual = expected(before, after);
    double lately = rateOf(before - 1) * (double) (reads.times[after] - reads.times[before]);
    double least = Math.min(usual, lately);
    double most = Math.max(usual, lately);
    boolean low = rise < least / UNUSUAL;
    boolean high = rise > Math.max(UNUSUAL * most, most + rules.get(Rules.Threshold.EXCESS_LITERS));
    return (low || high) && liters(after) <= BUSY * (low ? least : most);
  }

  /** Returns whether two reads are further apart than those of a radio. */
  boolean isLong(int before, int after) {
    return reads.times[after] - reads.times[before] > 2 * Nanos.PER_DAY;
  }

  /** Returns whether an amount is no more than this meter uses between two reads on a busy day. */
  boolean isOrdinary(double liters, int before, int after) {
    long time = reads.times[after] - reads.times[before];
    double usual = Usual.believable(litersPerDay.get(), rules) * Usual.days(time);
    // A leak shows in the steps on both sides; a wrong read makes only one of them large.
    double around =
        Math.min(rateOf(before - 1), after + 1 < reads.size ? rateOf(after) : Double.MAX_VALUE)
            * (double) time;
    return liters
        <= rules.get(Rules.Threshold.HIGH_TIMES) * Math.max(usual, Math.min(around, 10 * usual));
  }

  /** Returns what this meter typically uses in the time between two reads. */
  double expected(int before, int after) {
    return litersPerDay.get() * (double) (reads.times[after] - reads.times[before]) / Nanos.PER_DAY;
  }

  /** Returns a rise that is believable however short its time, and too small to be an outlier. */
  double plainLimit() {
    return Math.min(rules.mostLiters(maxFlow, 0), rules.get(Rules.Threshold.EXCESS_LITERS));
  }

  boolean isAboveWrap(int read) {
    return wrap > 0 && liters(read) > wrap;
  }

  double plainRise(int before, int after) {
    return (reads.value(after) - reads.value(before)) * factor;
  }

  /** A house that has stood empty has no usual use of its own to go by. */
  private double ofAnyHouse(int before, int after) {
    return rules.get(Rules.Threshold.USUAL_LITERS)
        * (double) (reads.times[after] - reads.times[before])
        / Nanos.PER_DAY;
  }

  private double mostLiters(int before, int after) {
    return rules.mostLiters(maxFlow, reads.times[after] - reads.times[before]);
  }

  /** Returns the litres a nanosecond from a read to the next; 0 if there are not both. */
  private double rateOf(int read) {
    return read < 0 || read + 1 >= reads.size
        ? 0
        : plainRise(read, read + 1) / (double) (reads.times[read + 1] - reads.times[read]);
  }

  /** The lower median of the days with use, which wrong reads hardly move. */
  private double findLitersPerDay() {
    DoubleStream.Builder rates = DoubleStream.builder();
    boolean fell = false;
    for (int last = 0, i = 1; i < reads.size; i++) {
      long time = reads.times[i] - reads.times[last];
      if (time >= 20 * Nanos.PER_HOUR) {
        // The rise after a fall may be the way back.
        rates.add(fell ? 0 : plainRise(last, i) * Nanos.PER_DAY / (double) time);
        fell = plainRise(last, i) < -reverse;
        last = i;
      }
    }
    double[] rising = rates.build().filter(rate -> rate > 0).sorted().toArray();
    return rising.length == 0
        ? rules.get(Rules.Threshold.USUAL_LITERS)
        : rising[(rising.length - 1) / 2];
  }
}
