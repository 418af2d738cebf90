package io.cistern.usage;

import com.google.common.collect.Comparators;
import io.cistern.column.Nanos;
import io.cistern.text.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Validates the reads of a meter that reports a running total. */
final class RegisterCheck {
  /** How many reads on one side of a boundary show what the register's track is. */
  private static final int WITNESSES = 3;

  /** The decimals of an interpolated read. */
  private static final int SHOWN_SCALE = 6;

  private final MeterSpan source;
  private final Rules rules;
  private final Scale scale;
  private final Findings findings;
  private final long from;
  private final long to;
  private final Reads all;

  /** The positions in {@link #all} of the reads that are not believed. */
  private final BitSet ignored;

  private final Dial dial;
  private final RegisterSteps steps;
  private final HistoryCheck history;
  private final BitSet unknown = new BitSet(0);
  private final BitSet reversed = new BitSet(0);
  private final BitSet marked = new BitSet(0);

  private RegisterCheck(Evidence evidence, Rules rules, Findings findings) {
    this.source = evidence.source();
    this.rules = rules;
    this.scale = evidence.scale();
    this.findings = findings;
    this.from = source.span().fromNanos();
    this.to = source.span().toNanos();
    this.all = Exchanges.ownReads(evidence, rules, findings);
    this.ignored = findIgnored(evidence.marks());
    this.dial = new Dial(all.without(ignored), source.meter(), scale, rules);
    long grace = rules.get(Rules.Threshold.GRACE_SECONDS) * Nanos.PER_SECOND;
    this.steps = new RegisterSteps(dial.reads, scale, new TreeMap<>(), grace);
    this.history = new HistoryCheck(source, rules, steps, findings);
    classifySteps(evidence.marks());
  }

  static Measurement judge(Evidence evidence, Rules rules, Findings findings) {
    return new RegisterCheck(evidence, rules, findings).measure();
  }

  private BitSet findIgnored(SourceMarks marks) {
    BitSet left = all.notFinite();
    // A real read after one that its source estimated trues that up.
    BitSet estimates = marks.estimates(all);
    left.or(estimates.get(0, estimates.previousClearBit(all.size - 1) + 1));
    Reads real = all.without(left);
    if (!real.neverFalls()) {
      BitSet contradicted = Track.contradicted(new Dial(real, source.meter(), scale, rules));
      left = Reads.merge(left, contradicted);
      real = all.without(left);
    }
    Reads believed = real;
    BitSet stalled =
        Stalls.find(
            believed,
            read ->
                read == 0
                    ? Double.NaN
                    : Math.max(0, believed.value(read) - believed.value(read - 1)));
    return Reads.merge(left, stalled);
  }

  private void classifySteps(SourceMarks marks) {
    double plain = dial.plainLimit();
    boolean large = false;
    for (int step = 0; step < steps.size(); step++) {
      double rise = dial.plainRise(step, step + 1);
      if (rise >= 0 && rise <= plain && source.meter().wrapsAt().isEmpty()) {
        continue;
      }
      large |= rise > plain;
      int turns = dial.turns(step, step + 1);
      rise = dial.rise(step, step + 1);
      if (rise < -dial.reverse
          || dial.isImpossible(step, step + 1)
          || dial.hidesTurn(step, step + 1)) {
        unknown.set(step);
        continue;
      }
      if (turns != 0) {
        steps
            .turns()
            .put(step, source.meter().wrapsAt().orElseThrow().multiply(BigDecimal.valueOf(turns)));
      }
      if (rise < 0) {
        reversed.set(step);
      }
    }
    if (large) {
      unknown.or(history.outliers(unknown, true));
    }
    marks.estimates(dial.reads).stream()
        .filter(read -> read > 0)
        .forEach(read -> marked.set(read - 1));
  }

  private Measurement measure() {
    int count = all.countBefore(to + 1) - all.countBefore(from + 1);
    BoundaryReads boundaries = new BoundaryReads(source, rules, steps, unknown);
    Optional<Cut> opening = boundaries.opening();
    Optional<Cut> closing = boundaries.closing();
    askForMore(opening, closing);
    int lastInside = steps.lastReadBy(to);
    if (dial.reads.size == 0 || (closing.isEmpty() && (lastInside < 0 || count == 0))) {
      findings.hold(Evidence.noReading(source));
      return Measurement.held(source, count, findings);
    }
    Cut open = opening.orElse(Cut.before(0));
    Cut close = Comparators.max(open, closing.orElse(Cut.before(lastInside)));
    Water water = new Water(steps, source.span(), open, close, unknown, marked, Gaps.NONE);
    BigDecimal liters = water.total();

    holdForCounter(open, close);
    holdForBreak(open, close);
    holdForNewScale(open, close);
    if (opening.isEmpty() && Math.abs(dial.liters(0)) > dial.reverse) {
      findings.hold(
          Hold.of(
              Hold.Code.NO_OPENING_READ,
              "it has no read near %s or before; its first is %s at %s. Import the opening read,"
                  + " or start its link then with meters import",
              source.show(from),
              value(0),
              source.show(dial.reads.times[0])));
    }
    if (closing.isEmpty()) {
      findings.hold(
          Hold.of(
              Hold.Code.NO_CLOSING_READ,
              "it has no read that can be believed near %s or after; its last is at %s. Import %s",
              source.show(to),
              source.show(dial.reads.times[lastInside]),
              source.endsLink()
                  ? "the read that was taken when its link ended"
                  : "a later read, or end its link with meters import"));
    }
    if (liters.signum() < 0) {
      findings.hold(
          Hold.of(
              Hold.Code.NEGATIVE,
              "its register went back by %s L over the period. Check for reverse flow, and correct"
                  + " the reads",
              Decimals.plain(liters.negate())));
    } else if (liters.signum() == 0) {
      // A value that has not moved may be a fault that began before all that was read.
      findings.wantEarlier(dial.liters(open.step()) == 0 ? Reach.ALL : Reach.YEAR);
    }
    flag(open, close, water);
    if (findings.hold().isEmpty()) {
      history.flag(liters, Usual.before(open.step(), steps, unknown, rules));
    }
    List<Read> reads = List.of(read(open), read(close));
    return new Measurement(source, water, count, findings, reads, Carried.NONE);
  }

  private void askForMore(Optional<Cut> opening, Optional<Cut> closing) {
    int before = steps.lastReadBy(from) + 1;
    int after = dial.reads.size - 1 - steps.lastReadBy(to);
    boolean troubled = !ignored.isEmpty() || !unknown.isEmpty();
    boolean seldom = dial.reads.size - before - after <= WITNESSES;
    if (troubled || before < WITNESSES) {
      findings.wantEarlier(opening.isEmpty() ? Reach.ALL : Reach.YEAR);
    }
    if (troubled
        || closing.isEmpty()
        || (after < WITNESSES && (seldom || closing.get().dividesStep()))) {
      findings.wantLater(closing.isEmpty() ? Reach.ALL : Reach.YEAR);
    }
  }

  /**
   * A day counter falls to about 0 again and again, and an interval meter's values go up and down.
   */
  private void holdForCounter(Cut open, Cut close) {
    int[] falls =
        IntStream.concat(unknown.stream(), reversed.stream())
            .filter(step -> step >= open.step() && step < close.nextStep())
            .filter(step -> dial.liters(step + 1) <= 0.99 * dial.liters(step))
            .toArray();
    long resets =
        Arrays.stream(falls).filter(step -> dial.liters(step + 1) <= dial.liters(step) / 2).count();
    double fallen = -Arrays.stream(falls).mapToDouble(steps::liters).sum();
    boolean upAndDown = falls.length >= 2 && fallen > steps.roughSum(open.step(), close.step());
    int first = all.countBefore(from);
    int end = all.countBefore(to);
    BitSet given = ignored.get(first, end);
    long runs = given.stream().filter(read -> !given.get(read + 1)).count();
    if (resets >= 2
        || upAndDown
        || (runs >= WITNESSES && 3L * given.cardinality() > 2L * (end - first))) {
      findings.hold(
          Hold.of(
              Hold.Code.DAY_COUNTER,
              "its register falls again and again, as a day counter or an interval meter does."
                  + " Give it a column with the running total, or set its kind to interval with"
                  + " meters import"));
    }
  }

  private void holdForBreak(Cut open, Cut close) {
    int step = unknown.nextSetBit(open.step());
    if (step < 0 || step >= close.nextStep()) {
      // A register that has stood still since an earlier break is dead, not idle.
      step = unknown.previousSetBit(open.step() - 1);
      if (step < 0
          || !Nanos.toInstant(steps.end(step)).isAfter(source.link().from())
          || steps.roughSum(step + 1, steps.size()) != 0) {
        return;
      }
    }
    String change =
        "from %s to %s at %s".formatted(value(step), value(step + 1), source.show(steps.end(step)));
    String exchange =
        "If it is a new meter, give the sensor two dated links that meet when it was put in";
    if (dial.rise(step, step + 1) < 0) {
      boolean wraps = source.meter().wrapsAt().isPresent();
      findings.hold(
          Hold.of(
              wraps ? Hold.Code.ROLLOVER : Hold.Code.REGISTER_FELL,
              "its register fell %s and has not returned%s. If a read is wrong, correct it or"
                  + " import the next. %s%s",
              change,
              wraps ? ", and a rollover would be too much water" : "",
              exchange,
              wraps ? "" : ". If it rolled over, set its wraps_at"));
    } else if (dial.isImpossible(step, step + 1)) {
      boolean above = dial.isAboveWrap(step + 1);
      findings.hold(
          Hold.of(
              above ? Hold.Code.ROLLOVER : Hold.Code.MAX_FLOW,
              "its register jumped %s, %s, and has not returned. If that is right, raise its %s with"
                  + " meters import; if not, correct the read. %s",
              change,
              above ? "which is more than its dial can show" : "faster than water can flow",
              above ? "wraps_at" : "max_flow",
              exchange));
    } else if (dial.hidesTurn(step, step + 1)) {
      findings.hold(
          Hold.of(
              Hold.Code.ROLLOVER,
              "its register went %s after so long that it may have gone round unseen. Import a"
                  + " read in between",
              change));
    } else {
      findings.hold(history.holdFor(step, "the step " + change));
    }
  }

  /**
   * A dial whose value and pace both leapt by a power of ten is the same dial, misread ever since.
   */
  private void holdForNewScale(Cut open, Cut close) {
    if (close.step() <= open.step()) {
      return;
    }
    double perDay =
        steps.roughSum(open.step(), close.step())
            / Usual.days(steps.duration(open.step(), close.step()));
    if (perDay > 0
        && (perDay < ShrunkenValues.TINY
            || perDay
                > (double) rules.get(Rules.Threshold.HIGH_TIMES)
                    * rules.get(Rules.Threshold.USUAL_LITERS))) {
      findings.wantEarlier(Reach.YEAR);
    }
    int step = unknown.previousSetBit(open.step() - 1);
    if (step < 0 || perDay <= 0 || steps.end(step) <= source.link().fromNanos()) {
      return;
    }
    double leap = Math.log10(dial.liters(step + 1) / dial.liters(step));
    double power = Math.rint(leap);
    double pace = Math.log10(perDay / Usual.before(step, steps, unknown, rules).litersPerDay());
    if (power != 0 && Math.abs(leap - power) < 0.05 && Math.abs(pace - power) < 0.5) {
      findings.hold(ShrunkenValues.hold("reads have", source.show(steps.end(step))));
    }
  }

  private void flag(Cut open, Cut close, Water water) {
    long first = Math.min(from, dial.reads.times[open.step()]);
    long last = Math.max(to, dial.reads.times[close.nextStep()]);
    findings.flagRuns(Flag.Kind.IGNORED, all, ignored, first + 1, last + 1);
    flagSteps(Flag.Kind.REVERSE_FLOW, reversed.stream(), open, close);
    IntStream rollovers =
        steps.turns().keySet().stream().mapToInt(step -> step).filter(step -> !reversed.get(step));
    flagSteps(Flag.Kind.ROLLOVER, rollovers, open, close);
    flagSteps(Flag.Kind.SOURCE_ESTIMATE, marked.stream(), open, close);
    water.flagInterpolation(findings);
  }

  private void flagSteps(Flag.Kind kind, IntStream found, Cut open, Cut close) {
    found
        .filter(step -> step >= open.step() && step < close.nextStep())
        .forEach(step -> findings.flag(kind, steps.end(step), steps.end(step), 1));
  }

  private Read read(Cut cut) {
    BigDecimal value = dial.reads.decimal(cut.step());
    if (cut.dividesStep() && !unknown.get(cut.step())) {
      value =
          value.add(
              cut.litersInto(steps)
                  .divide(scale.litersPerUnit(), SHOWN_SCALE, RoundingMode.HALF_UP));
      value = source.meter().wrapsAt().map(value::remainder).orElse(value);
    }
    Instant time = Nanos.toInstant(dial.reads.times[cut.step()] + cut.into());
    return new Read(time, value.stripTrailingZeros(), cut.dividesStep());
  }

  private String value(int read) {
    return Decimals.plain(dial.reads.decimal(read));
  }
}
