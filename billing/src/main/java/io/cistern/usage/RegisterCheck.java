package io.cistern.usage;

import com.google.common.collect.Comparators;
import io.cistern.column.Nanos;
import io.cistern.internal.number.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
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
    this.steps = new RegisterSteps(dial.reads, scale, new TreeMap<>(), new TreeMap<>(), grace);
    this.history = new HistoryCheck(source, rules, steps, findings);
    classifySteps(evidence.marks());
    evidence.corrections().applyTo(steps, unknown);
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
    return Reads.merge(left, Stalls.ofRegister(real));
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

    RegisterHolds holds = new RegisterHolds(source, rules, dial, steps, unknown, findings);
    holds.forCounter(
        open,
        close,
        reversed,
        ignored.get(all.countBefore(from), all.countBefore(to)),
        all.countBefore(to) - all.countBefore(from));
    holds.forBreak(open, close, history);
    holds.forNewScale(open, close);
    holds.forMissingReads(opening.isEmpty(), closing.isEmpty());
    if (liters.signum() < 0) {
      findings.hold(
          Hold.of(
              Hold.Code.NEGATIVE,
              "its register went back by %s L over the period. Check for reverse flow, and correct"
                  + " the reads",
              Decimals.plain(liters.negate())));
    } else if (liters.signum() == 0 || dial.liters(open.step()) == 0) {
      // A value that has not moved may be a fault that began before all that was read.
      findings.wantEarlier(dial.liters(open.step()) == 0 ? Reach.ALL : Reach.YEAR);
    }
    flag(open, close, water);
    boundaries.flagAwaited(findings);
    if (findings.hold().isEmpty()) {
      Usual usual = Usual.before(open.step(), steps, unknown, rules);
      history.flag(liters, usual);
      history.flagUnconfirmed(open, close, usual, unknown);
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

  private void flag(Cut open, Cut close, Water water) {
    long first = Math.min(from, dial.reads.times[open.step()]);
    long last = Math.max(to, dial.reads.times[close.nextStep()]);
    findings.flagRuns(Flag.Kind.IGNORED, all, ignored, first + 1, last + 1);
    flagSteps(Flag.Kind.REVERSE_FLOW, reversed.stream(), open, close);
    IntStream rollovers =
        steps.turns().keySet().stream().mapToInt(step -> step).filter(step -> !reversed.get(step));
    flagSteps(Flag.Kind.ROLLOVER, rollovers, open, close);
    // Only reads that are days apart leave time for a new meter to catch up with the old one.
    int count = close.nextStep() - open.step();
    if (count <= (last - first) / Nanos.PER_DAY / 2 || !steps.turns().isEmpty()) {
      IntStream doubtful =
          IntStream.range(open.step(), close.nextStep())
              .filter(step -> !unknown.get(step) && dial.mayBeNewMeter(step));
      flagSteps(Flag.Kind.MAYBE_NEW_METER, doubtful, open, close);
    }
    flagSteps(Flag.Kind.SOURCE_ESTIMATE, marked.stream(), open, close);
    water.flagInterpolation(findings);
    // Among reads that are days apart, a 0 after the first may be one that could not be taken.
    IntStream.of(open.step(), close.step())
        .distinct()
        .filter(read -> read > 0 && dial.liters(read) == 0)
        .filter(read -> dial.isLong(read - 1, read))
        .forEach(
            read ->
                findings.flag(Flag.Kind.MAYBE_LATE, steps.start(read - 1), steps.start(read), 0));
    IdleDays idle =
        new IdleDays(source, rules, steps, step -> unknown.get(step) || marked.get(step), findings);
    idle.flagOpening(open, close, source.openingWindow(rules));
    idle.flagClosing(open, close, source.closingWindow(rules), true);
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
}
