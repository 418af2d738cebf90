package io.cistern.usage;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Validates the readings of a meter that reports a volume for each interval. */
final class IntervalCheck {
  /** A constant flow never falls either, and may change its level once or twice. */
  private static final int LEAST_RISES = 3;

  private final MeterSpan source;
  private final Rules rules;
  private final Reads all;
  private final BigDecimal litersPerUnit;
  private final int shift;
  private final long from;
  private final long to;
  private final int first;
  private final int end;

  /** The spacing of the readings if it never varies, as is usual; else 0. */
  private final long even;

  private final Flags flags = new Flags();
  private Reach earlier = Reach.NONE;

  private IntervalCheck(MeterSpan source, Rules rules, Reads all, BigDecimal litersPerUnit) {
    this.source = source;
    this.rules = rules;
    this.all = all;
    this.litersPerUnit = litersPerUnit;
    this.shift = source.meter().isEndStamped() ? 1 : 0;
    this.from = source.span().fromNanos() + shift;
    this.to = source.span().toNanos() + shift;
    this.first = all.countBefore(from);
    this.end = all.countBefore(to);
    this.even = all.evenSpacing(first, end);
  }

  static Verdict judge(MeterSpan source, Rules rules, Reads reads, BigDecimal litersPerUnit) {
    IntervalCheck check = new IntervalCheck(source, rules, reads, litersPerUnit);
    Measurement measurement = check.measure();
    return new Verdict(measurement, check.earlier, Reach.NONE);
  }

  private Measurement measure() {
    int count = end - first;
    if (count == 0 && !source.isCutBelow(source.meter().interval().orElse(Duration.ofHours(1)))) {
      return Measurement.failed(source, 0, Problems.noReading(source));
    }
    if (keepsClimbing()) {
      return Measurement.failed(
          source,
          count,
          "its "
              + count
              + " readings keep climbing and never fall, so it is probably a register."
              + " Set its kind to register with meters import");
    }
    long step = count == 0 ? 0 : step();
    Reads believed = all.select(first, end, unbelievable(step));
    Gaps gaps =
        step == 0 || believed.size == 0
            ? Gaps.none()
            : Gaps.of(
                believed, from, to, step, source.zone(), step == even && believed.size == count);
    gaps.flag(flags);
    long missing = step == 0 || believed.size == 0 ? count - believed.size : gaps.count();
    long due = believed.size + missing;
    Optional<String> problem = Optional.empty();
    if (missing * 100 > due * rules.maxMissingPercent()) {
      gaps = Gaps.none();
      problem =
          Optional.of(
              ("%d of %d readings are missing or cannot be believed, which is more than %d%%."
                      + " Import or correct them, or check its unit, interval and max_flow")
                  .formatted(missing, due, rules.maxMissingPercent()));
    }
    BigDecimal total = believed.sum(0, believed.size).multiply(litersPerUnit);
    Volume volume = new IntervalVolume(believed, litersPerUnit, shift, step, gaps, total);
    return new Measurement(source, volume, count, flags.toList(), List.of(), problem);
  }

  private boolean keepsClimbing() {
    int rises = 0;
    for (int i = first + 1; i < end; i++) {
      if (all.value(i) < all.value(i - 1)) {
        return false;
      }
      rises += all.value(i) > all.value(i - 1) ? 1 : 0;
    }
    return end - first >= rules.climbingReadings() && rises >= LEAST_RISES;
  }

  private long step() {
    Optional<Duration> declared = source.meter().interval();
    if (declared.isPresent()) {
      return declared.get().toNanos();
    }
    int start = first;
    if (end - first <= rules.equalSpacings()) {
      int wanted = 2 * rules.equalSpacings();
      start = Math.max(0, first - wanted);
      earlier = first < wanted ? Reach.ALL : Reach.NONE;
    } else if (even > 0) {
      return even;
    }
    return Gaps.usualSpacing(all.times, start, end, rules.equalSpacings());
  }

  private BitSet unbelievable(long step) {
    double factor = litersPerUnit.doubleValue();
    double flow = rules.litersPerNano(source.meter());
    double surely = rules.mostLiters(flow, step) / factor;
    BitSet bad = new BitSet(0);
    if (all.allWithin(first, end, surely)) {
      return bad;
    }
    for (int i = first; i < end; i++) {
      double value = all.value(i);
      if (value >= 0 && value <= surely) {
        continue;
      }
      if (step > 0 || !(value >= 0 && value * factor <= rules.mostLiters(flow, room(i)))) {
        bad.set(i);
      }
    }
    for (int i = bad.nextSetBit(0); i >= 0; i = bad.nextSetBit(bad.nextClearBit(i))) {
      int after = bad.nextClearBit(i);
      flags.add(Flag.Kind.NOT_BELIEVED, all.times[i], all.times[after - 1], after - i);
    }
    return bad;
  }

  /** Returns the longest time that a reading of an irregular meter may stand for. */
  private long room(int index) {
    long time = all.times[index];
    long before = index > first ? all.times[index - 1] : from;
    long after = index + 1 < end ? all.times[index + 1] : to;
    return Math.max(time - before, after - time);
  }
}
