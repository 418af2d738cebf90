package io.cistern.usage;

import io.cistern.column.Nanos;
import io.cistern.text.Decimals;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Validates the reads of a meter that reports a running total. */
final class RegisterCheck {
  /** How many reads on one side of a boundary show what the register's track is. */
  private static final int WITNESSES = 3;

  private final MeterSpan source;
  private final Reads all;
  private final BigDecimal litersPerUnit;
  private final long from;
  private final long to;
  private final Track track;
  private final Reads believed;
  private final Flags flags = new Flags();
  private final NavigableMap<Integer, BigDecimal> corrections = new TreeMap<>();
  private int opening;
  private int closing;
  private Optional<String> problem = Optional.empty();
  private Reach earlier = Reach.NONE;

  private RegisterCheck(MeterSpan source, Rules rules, Reads all, BigDecimal litersPerUnit) {
    this.source = source;
    this.all = all;
    this.litersPerUnit = litersPerUnit;
    this.from = source.span().fromNanos();
    this.to = source.span().toNanos();
    this.track = new Track(all, source, rules, litersPerUnit);
    this.believed = all.select(0, all.size, track.ignored);
    this.opening = Math.max(0, believed.countBefore(from + 1) - 1);
    this.closing = believed.countBefore(to + 1) - 1;
  }

  static Verdict judge(MeterSpan source, Rules rules, Reads reads, BigDecimal litersPerUnit) {
    RegisterCheck check = new RegisterCheck(source, rules, reads, litersPerUnit);
    Measurement measurement = check.measure();
    return new Verdict(measurement, check.earlier, check.later());
  }

  private Measurement measure() {
    int count = all.countBefore(to + 1) - all.countBefore(from + 1);
    // A link may leave a meter so little of a period that no read falls into it.
    boolean brief = source.isCutBelow(Duration.ofDays(1));
    if (count > 0 || brief) {
      earlier = earlierWanted();
    }
    if (closing < 0 || (believed.times[closing] <= from && !brief)) {
      return Measurement.failed(
          source,
          count,
          (count == 0 ? "" : "it has only reads that are off its track, so ")
              + Problems.noReading(source));
    }
    flagIgnored();
    track.events.forEach(this::apply);
    Volume volume = new RegisterVolume(believed, litersPerUnit, opening, closing, corrections);
    BigDecimal liters = volume.liters(from, to);
    if (liters.signum() < 0) {
      hold(
          "its register went back by "
              + Decimals.plain(liters.negate())
              + " L over the period. Check for reverse flow, and correct the reads");
    }
    return new Measurement(
        source, volume, count, flags.toList(), List.of(read(opening), read(closing)), problem);
  }

  private Reach earlierWanted() {
    if (believed.countBefore(from + 1) < WITNESSES) {
      return Reach.ALL;
    }
    // A value that has not moved in all that was read may be a fault that began before it.
    if (believed.value(opening) == all.value(0)) {
      return all.value(0) == 0 ? Reach.ALL : Reach.SEASON;
    }
    return track.events.stream().anyMatch(event -> event.step() == Track.Step.BREAK)
        ? Reach.SEASON
        : Reach.NONE;
  }

  private Reach later() {
    int end = all.countBefore(to + 1);
    if (track.firstOpen >= end) {
      return Reach.NONE;
    }
    return all.size - end < WITNESSES ? Reach.ALL : Reach.SEASON;
  }

  private void flagIgnored() {
    BitSet ignored = track.ignored;
    long start = Math.min(from, believed.times[opening]);
    for (int i = ignored.nextSetBit(0); i >= 0; i = ignored.nextSetBit(ignored.nextClearBit(i))) {
      int after = ignored.nextClearBit(i);
      if (all.times[after - 1] > start && all.times[i] <= to) {
        flags.add(Flag.Kind.IGNORED, all.times[i], all.times[after - 1], after - i);
      }
    }
  }

  private void apply(Track.Event event) {
    long time = all.times[event.after()];
    int index = believed.countBefore(time);
    if (index > closing) {
      return;
    }
    if (event.step() == Track.Step.BREAK) {
      applyBreak(event, index);
    } else if (index > opening) {
      boolean over = event.step() == Track.Step.ROLLOVER;
      flags.add(over ? Flag.Kind.ROLLOVER : Flag.Kind.REVERSE_FLOW, time, time, 1);
      if (event.step() != Track.Step.REVERSE) {
        BigDecimal wrap = source.meter().wrapsAt().orElseThrow();
        corrections.put(index, over ? wrap : wrap.negate());
      }
    }
  }

  private void applyBreak(Track.Event event, int index) {
    long time = believed.times[index];
    boolean exchange = track.isExchange(event.before(), event.after());
    boolean fell = believed.value(index) < believed.value(index - 1);
    if (index <= opening) {
      if (time > source.link().fromNanos() && !exchange && isStuckFrom(index)) {
        holdForBreak(event, index, fell);
      }
    } else if (exchange && index == opening + 1 && believed.times[opening] <= from && time < to) {
      flags.add(Flag.Kind.EXCHANGE, time, time, 1);
      opening = index;
    } else if (time == source.link().toNanos() && (exchange || fell)) {
      closing = index - 1;
    } else {
      corrections.put(index, believed.decimal(index - 1).subtract(believed.decimal(index)));
      holdForBreak(event, index, fell);
    }
  }

  private boolean isStuckFrom(int index) {
    return IntStream.range(index, believed.size)
        .allMatch(i -> believed.value(i) == believed.value(index));
  }

  private void holdForBreak(Track.Event event, int index, boolean fell) {
    String setting = fell || track.isAboveWrap(event.after()) ? "wraps_at" : "max_flow";
    String when = LocalTimes.show(believed.times[index], source.zone());
    hold(
        ("its register %s from %s to %s at %s and has not returned: probably a new meter."
                + " If so, give it two dated links that meet at that time; if not, %s")
            .formatted(
                fell ? "fell" : "jumped",
                Decimals.plain(believed.decimal(index - 1)),
                Decimals.plain(believed.decimal(index)),
                when,
                "correct the reads or set its " + setting));
  }

  private void hold(String cause) {
    problem = problem.or(() -> Optional.of(cause));
  }

  private Read read(int index) {
    return new Read(
        Nanos.toInstant(believed.times[index]), believed.decimal(index).stripTrailingZeros());
  }
}
