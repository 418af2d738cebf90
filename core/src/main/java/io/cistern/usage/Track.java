package io.cistern.usage;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Follows a register from read to read, and finds the reads to ignore and the steps that are not
 * plain consumption.
 */
final class Track {
  /** What lies between two believed reads. */
  enum Step {
    FORWARD,
    REVERSE,
    ROLLOVER,
    REVERSE_ROLLOVER,
    /** A fall or jump that lasts, or that is not yet known to return. */
    BREAK
  }

  /** A step other than {@link Step#FORWARD}, between two indexes of the raw reads. */
  record Event(Step step, int before, int after) {}

  /** Past this many breaks a register is hopeless, and searching after each would be quadratic. */
  private static final int MAX_SEARCHES = 32;

  /**
   * A register this many times larger than reverse flow is not taken to go nearly round at once.
   */
  private static final int ROOMY = 100;

  final BitSet ignored = new BitSet(0);
  final List<Event> events = new ArrayList<>(0);

  /** The first read that later ones could show to be off the track, or the count of reads. */
  int firstOpen;

  private final Reads reads;
  private final MeterSpan source;
  private final Rules rules;
  private final double factor;
  private final double flow;
  private final double reverse;
  private final double wrap;
  private int breaks;

  Track(Reads reads, MeterSpan source, Rules rules, BigDecimal litersPerUnit) {
    this.reads = reads;
    this.source = source;
    this.rules = rules;
    this.factor = litersPerUnit.doubleValue();
    this.flow = rules.litersPerNano(source.meter());
    this.reverse = rules.reverseLiters() + Rules.SLACK_LITERS;
    this.wrap = source.meter().wrapsAt().map(at -> at.doubleValue() * factor).orElse(0.0);
    this.firstOpen = reads.size;
    follow();
  }

  /** Returns whether the dated links put an exchange between two reads, or at one of them. */
  boolean isExchange(int before, int after) {
    return (source.exchangedAtStart() && straddles(before, after, source.link().fromNanos()))
        || (source.exchangedAtEnd() && straddles(before, after, source.link().toNanos()));
  }

  /** Returns whether a read is higher than the register can show. */
  boolean isAboveWrap(int index) {
    return wrap > 0 && reads.value(index) * factor > wrap;
  }

  private boolean straddles(int before, int after, long time) {
    return reads.times[before] <= time && time <= reads.times[after];
  }

  private void follow() {
    int last = -1;
    for (int i = 0; i < reads.size; i++) {
      if (!Double.isFinite(reads.value(i))) {
        ignored.set(i);
        continue;
      }
      Step step = last < 0 ? Step.FORWARD : step(last, i);
      if (step != Step.FORWARD && isExchange(last, i)) {
        step = Step.BREAK;
      } else if (step == Step.BREAK || step == Step.ROLLOVER) {
        int back = step == Step.BREAK ? returnAfterBreak(last, i) : returnAfterRollover(last, i);
        if (back >= 0) {
          ignored.set(i, back);
          i = back;
          step = step(last, i);
        }
      }
      if (step != Step.FORWARD) {
        events.add(new Event(step, last, i));
      }
      last = i;
    }
  }

  private Step step(int before, int after) {
    double liters = liters(before, after);
    double most = rules.mostLiters(flow, reads.times[after] - reads.times[before]);
    if (liters >= 0) {
      if (isAboveWrap(after) && !isAboveWrap(before)) {
        return Step.BREAK;
      }
      if (wrap > ROOMY * reverse && liters < wrap && liters - wrap >= -reverse) {
        return Step.REVERSE_ROLLOVER;
      }
      return liters <= most ? Step.FORWARD : Step.BREAK;
    }
    if (liters >= -reverse) {
      return Step.REVERSE;
    }
    return liters + wrap > 0 && liters + wrap <= most ? Step.ROLLOVER : Step.BREAK;
  }

  /**
   * Returns the read at which the register is back on the track that it left, or -1. Being near the
   * old value is not enough: a new meter climbs there too, and in time any jump looks believable.
   */
  private int returnAfterBreak(int last, int first) {
    boolean jumped = liters(last, first) > 0;
    int previous = first;
    int landing = first;
    for (int i = first + 1; i < reads.size && breaks < MAX_SEARCHES; i++) {
      if (!Double.isFinite(reads.value(i))) {
        continue;
      }
      Step own = step(previous, i);
      boolean leaps = own == Step.BREAK || (jumped && own == Step.ROLLOVER);
      boolean stuck = liters(landing, previous) == 0;
      Step resumed = step(last, i);
      boolean onTrack =
          resumed == Step.ROLLOVER ? leaps && landing == first && stuck : resumed != Step.BREAK;
      if (onTrack && (!jumped || liters(first, i) < -reverse)) {
        if (leaps || (stuck && recovers(last, previous, i))) {
          return i;
        }
        if (!jumped) {
          break;
        }
      }
      landing = leaps ? i : landing;
      previous = i;
    }
    breaks++;
    firstOpen = Math.min(firstOpen, first);
    return -1;
  }

  /** A drop that could be a rollover is one, unless the next change puts the old value back. */
  private int returnAfterRollover(int last, int first) {
    for (int i = first + 1; i < reads.size; i++) {
      if (Double.isFinite(reads.value(i)) && liters(first, i) != 0) {
        Step resumed = step(last, i);
        boolean back = resumed == Step.FORWARD || resumed == Step.REVERSE;
        return back && recovers(last, first, i) ? i : -1;
      }
    }
    firstOpen = Math.min(firstOpen, first);
    return -1;
  }

  /** Returns whether one step from a low read makes up at least half of the drop to it. */
  private boolean recovers(int last, int low, int next) {
    return liters(low, last) > 0 && 2 * liters(low, next) >= liters(low, last);
  }

  private double liters(int before, int after) {
    return (reads.value(after) - reads.value(before)) * factor;
  }
}
