package io.cistern.usage;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import io.cistern.account.Meter;
import io.cistern.column.Nanos;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Validates the readings of a meter that reports a volume for each interval. */
final class IntervalCheck {
  /** With fewer readings than this, nothing shows how often a meter reports. */
  private static final int FEWEST = 3;

  /** This many readings in a row above the default limit are a real flow. */
  private static final int SUSTAINED = 3;

  private final Evidence evidence;
  private final MeterSpan source;
  private final Meter meter;
  private final Rules rules;
  private final Findings findings;
  private final long from;
  private final long to;
  private final Pace pace;

  /** Whether every reading is from 0 to a size that needs no thought. */
  private final boolean modest;

  private Optional<Rebounds> rebounds = Optional.empty();

  private IntervalCheck(Evidence evidence, Rules rules, Findings findings) {
    this.evidence = evidence;
    this.source = evidence.source();
    this.meter = source.meter();
    this.rules = rules;
    this.findings = findings;
    this.from = source.span().fromNanos();
    this.to = source.span().toNanos();
    this.pace = Pace.of(evidence.reads(), meter, rules);
    double liters =
        Math.min(
            rules.get(Rules.Threshold.EXCESS_LITERS),
            rules.mostLiters(rules.maxFlow(meter), pace.isConstant() ? pace.at(0) : 0));
    this.modest = evidence.reads().allWithin(liters / evidence.scale().factor());
  }

  static Measurement judge(Evidence evidence, Rules rules, Findings findings) {
    return new IntervalCheck(Exchanges.ownVolumes(evidence), rules, findings).measure();
  }

  private Measurement measure() {
    IntervalSteps raw =
        new IntervalSteps(
            evidence.reads(),
            evidence.scale(),
            pace,
            meter.isEndStamped(),
            ImmutableSortedMap.of());
    int first = raw.countBefore(from);
    int end = raw.countBefore(to);
    int count = end - first;
    if (count > 0
        || (first > 0 && raw.end(first - 1) > from)
        || (end < raw.size() && raw.start(end) < to)) {
      KindCheck.check(evidence, first, end, rules, findings);
    }
    if (count > 0) {
      checkSpacing(first, end);
    }
    IntervalSteps steps = believe(raw);
    Cut opening = boundary(steps, from, source.openingWindow(rules));
    Cut closing = Comparators.max(opening, boundary(steps, to, source.closingWindow(rules)));
    Gaps gaps =
        pace.isNone() || steps.size() == 0
            ? Gaps.NONE
            : Gaps.of(steps, opening, closing, source.span());
    boolean endsIdle = IdleDays.endsUnusually(raw, first, end, to);
    askForMore(raw, end, gaps, opening, closing, endsIdle);
    if (count == 0 && opening.equals(closing) && !needsNoReading(steps, opening, gaps)) {
      findings.wantEarlier(Reach.YEAR);
      findings.wantLater(Reach.YEAR);
      findings.hold(Evidence.noReading(source));
      return Measurement.held(source, 0, findings);
    }
    gaps.flag(findings, meter.isEndStamped());
    holdForMissing(gaps, count, closing.nextStep() - opening.step());

    HistoryCheck history = new HistoryCheck(source, rules, steps, findings);
    // A few huge values in a row, or many of the same, are what a dial gives too.
    boolean confirmable =
        meter.isKindDeclared()
            || (count > rules.get(Rules.Threshold.EQUAL_SPACINGS)
                && IntStream.range(first, end).anyMatch(i -> raw.liters(i) != raw.liters(first)));
    BitSet outliers = modest ? new BitSet(0) : history.outliers(new BitSet(0), confirmable);
    int outlier = outliers.nextSetBit(opening.step());
    if (outlier >= 0 && outlier < closing.nextStep()) {
      String when = source.show(steps.reads().times[outlier]);
      findings.hold(history.holdFor(outlier, "the reading at " + when));
    }
    Usual usual = Usual.before(opening.step(), steps, outliers, rules);
    ShrunkenValues.check(source, steps, opening, closing, usual, rules, findings);

    BitSet marked = evidence.marks().estimates(steps.reads());
    flagInSpan(Flag.Kind.SOURCE_ESTIMATE, steps, marked);
    flagInSpan(Flag.Kind.CATCH_UP, steps, steps.catchUps(true));
    BitSet likely = steps.catchUps(false);
    flagInSpan(Flag.Kind.LIKELY_CATCH_UP, steps, likely);
    marked.or(likely);
    if (likely.length() == steps.size() && !likely.isEmpty()) {
      findings.wantLater(Reach.MONTH);
    }
    flagSpoiltGaps(raw, steps.catchUpsAmong(opening.step(), closing.nextStep()));
    int head = opening.step();
    if (head > 0
        && head < closing.step()
        && steps.missingBefore(head) > 0
        && PlainStart.mayCatchUp(steps, head)) {
      findings.flag(Flag.Kind.MAYBE_LATE, steps.end(head - 1), steps.start(head), 0);
    }
    if (!pace.isNone()) {
      IdleDays idle =
          new IdleDays(
              source, rules, steps, step -> marked.get(step) || isOdd(steps, step), findings);
      idle.flagOpening(opening, closing, 0);
      idle.flagClosing(opening, closing, 0, endsIdle);
    }
    Gaps filled = findings.hold().isEmpty() ? gaps : Gaps.NONE;
    Water water = new Water(steps, source.span(), opening, closing, outliers, marked, filled);
    water.flagInterpolation(findings);
    if (findings.hold().isEmpty()) {
      history.flag(water.total(), usual);
    }
    boolean plain =
        modest
            && pace.isUnbroken()
            && gaps.isEmpty()
            && findings.hold().isEmpty()
            && steps.reads().isWhole();
    if (!plain || !PlainStart.holds(steps, from)) {
      findings.wantEarlier(Reach.MONTH);
    }
    Carried carried = new Carried(carried(steps, opening, from), carried(steps, closing, to));
    return new Measurement(source, water, count, findings, List.of(), carried);
  }

  /** The water of a reading that was sent but spoilt may not be in the catch-up that covers it. */
  private void flagSpoiltGaps(IntervalSteps raw, List<CatchUp> catchUps) {
    for (CatchUp one : catchUps) {
      if (IntStream.range(raw.countBefore(one.from()), raw.countBefore(one.to()))
          .anyMatch(step -> raw.reads().times[step] != one.stamp() && raw.liters(step) != 0)) {
        findings.flag(Flag.Kind.MAYBE_LATE, one.from(), one.to(), 0);
      }
    }
  }

  /** Returns whether a reading follows a gap, is one too many, or is on another scale. */
  private static boolean isOdd(IntervalSteps steps, int step) {
    return (step > 0 && steps.missingBefore(step) > 0)
        || 2 * (steps.end(step) - steps.start(step)) < steps.paceOf(step)
        || ShrunkenValues.isFinerThanBefore(steps, step);
  }

  private void checkSpacing(int first, int end) {
    Reads reads = evidence.reads();
    if (pace.isUnbroken() || meter.isIrregular()) {
      return;
    }
    SpacingCheck check = new SpacingCheck(source, reads, first, end, findings);
    check.holdForExtraReadings(pace);
    if (pace.isNone() && reads.size >= FEWEST) {
      check.holdForSilence(rules);
    } else if (pace.isNone()) {
      findings.flag(Flag.Kind.FEW_READINGS, reads.times[first], reads.times[end - 1], end - first);
      if (source.start().exchange() != MeterSpan.Exchange.NONE) {
        // The meter before it did report, so this one has more likely fallen silent.
        findings.flag(Flag.Kind.MAYBE_LATE, reads.times[end - 1], to, 0);
      }
    }
  }

  /** Nets rebounds, stretches catch-ups over their gaps, and leaves out what cannot be believed. */
  private IntervalSteps believe(IntervalSteps raw) {
    IntervalSteps steps = raw;
    if (!modest) {
      rebounds = Optional.of(new Rebounds(raw.reads()));
      Reads netted = rebounds.get().netted();
      BitSet pairs = new BitSet(0);
      rebounds.get().pairs().forEach(pair -> pairs.set(netted.countBefore(pair.negativeAt())));
      flagInSpan(Flag.Kind.NETTED, raw, pairs);
      BitSet bad = netted.where(i -> !(netted.value(i) >= 0 && Double.isFinite(netted.value(i))));
      flagInSpan(Flag.Kind.NOT_BELIEVED, raw, bad);
      steps = raw.with(netted.without(bad));
    }
    steps = withCatchUps(steps);
    if (!modest) {
      IntervalSteps left = withoutTooLarge(steps);
      // A wild reading may have hidden a catch-up near it.
      steps = left.size() == steps.size() ? steps : withCatchUps(left);
    }
    return steps;
  }

  private IntervalSteps withCatchUps(IntervalSteps steps) {
    if (pace.isNone()) {
      return steps;
    }
    Reads reads = steps.reads();
    BitSet stalled = Stalls.find(reads, reads::value);
    return pace.isUnbroken() && reads.isWhole() && stalled.isEmpty()
        ? steps
        : CatchUps.stretch(steps, stalled);
  }

  private IntervalSteps withoutTooLarge(IntervalSteps steps) {
    double maxFlow = rules.maxFlow(meter);
    Reads reads = steps.reads();
    BitSet above = reads.where(i -> steps.liters(i) > rules.mostLiters(maxFlow, room(steps, i)));
    flagInSpan(Flag.Kind.NOT_BELIEVED, steps, above);
    int first = steps.countBefore(from);
    BitSet inSpan = above.get(first, steps.countBefore(to));
    long days =
        inSpan.stream()
            .mapToObj(
                i -> LocalDate.ofInstant(Nanos.toInstant(reads.times[first + i]), source.zone()))
            .distinct()
            .count();
    boolean sustained =
        inSpan.stream()
            .anyMatch(
                i ->
                    inSpan.nextClearBit(i) - i >= SUSTAINED
                        && reads.value(first + i) != reads.value(first + i + 1));
    if (meter.maxFlow().isEmpty()
        && days > 0
        && (sustained || days >= rules.get(Rules.Threshold.MAX_FLOW_DAYS))) {
      findings.hold(
          Hold.of(
              Hold.Code.MAX_FLOW,
              "%d readings on %d days are above %.0f L an hour, the first at %s. Set the meter's"
                  + " own max_flow with meters import, and check its unit and kind",
              inSpan.cardinality(),
              days,
              maxFlow,
              source.show(reads.times[first + inSpan.nextSetBit(0)])));
    }
    return steps.with(reads.without(above));
  }

  /** Returns the longest time that a reading may stand for. */
  private long room(IntervalSteps steps, int step) {
    if (!pace.isNone()) {
      return steps.duration(step, step + 1);
    }
    long[] times = steps.reads().times;
    long before = step > 0 ? times[step - 1] : from;
    long after = step + 1 < steps.size() ? times[step + 1] : to;
    return Math.max(times[step] - before, after - times[step]);
  }

  /** A reading belongs to one side whole, unless it reaches further than a window into both. */
  private Cut boundary(IntervalSteps steps, long edge, long window) {
    Cut cut = Cut.at(steps, edge);
    if (!cut.dividesStep()) {
      return cut;
    }
    long rest = steps.end(cut.step()) - edge;
    long slack =
        steps.isCatchUp(cut.step()) ? Math.min(window, steps.paceOf(cut.step()) / 2) : window;
    if (Math.min(cut.into(), rest) > slack) {
      return cut;
    }
    return Cut.before(cut.into() <= rest ? cut.step() : cut.nextStep());
  }

  private BigDecimal carried(IntervalSteps steps, Cut cut, long edge) {
    BigDecimal moved = Cut.before(steps.stampedBefore(edge)).litersTo(cut, steps);
    return rebounds.isEmpty()
        ? moved
        : moved.add(
            steps
                .scale()
                .liters(rebounds.get().movedBefore(edge + (meter.isEndStamped() ? 1 : 0))));
  }

  /** What lies beyond a boundary matters only if the readings beside it are not plain. */
  private void askForMore(
      IntervalSteps raw, int end, Gaps gaps, Cut opening, Cut closing, boolean endsIdle) {
    if (gaps.touches(from) || opening.dividesStep()) {
      findings.wantEarlier(Reach.YEAR);
    }
    Reads reads = raw.reads();
    int lastDays = Math.min(end, reads.countBefore(to - Rebounds.LATEST));
    int lastHours = Math.min(end, reads.countBefore(to - Nanos.PER_DAY));
    if (gaps.touches(to) || closing.dividesStep() || lastHours == end || endsIdle) {
      findings.wantLater(end < reads.size && gaps.isEmpty() ? Reach.MONTH : Reach.YEAR);
    } else if (!source.end().adjoining().isZero()
        || Rebounds.mayAwaitNegative(reads, end)
        || (!modest && IntStream.range(lastDays, end).anyMatch(i -> reads.value(i) < 0))) {
      findings.wantLater(Reach.MONTH);
    }
  }

  /** A link may leave too little time for a reading, and an event logger may have had no event. */
  private boolean needsNoReading(IntervalSteps steps, Cut at, Gaps gaps) {
    if (meter.isIrregular() && at.step() > 0 && at.step() < steps.size()) {
      return true;
    }
    boolean linked = source.startsLink() || source.endsLink();
    boolean regular = !pace.isNone() && steps.size() > 0;
    long window = Math.max(source.openingWindow(rules), source.closingWindow(rules));
    return linked && (regular ? gaps.isEmpty() && to - from <= window : to - from < Nanos.PER_HOUR);
  }

  /** A meter without a pace has no rate to fill with, so what is not believed is left out. */
  private void holdForMissing(Gaps gaps, int count, int believed) {
    boolean regular = gaps.covered() + gaps.duration() > 0;
    long missing = regular ? gaps.count() : count - believed;
    double share =
        regular
            ? (double) gaps.duration() / (double) (gaps.covered() + gaps.duration())
            : (double) missing / Math.max(1, count);
    int most = rules.get(Rules.Threshold.MAX_MISSING_PERCENT);
    if (share * 100 > most + 1e-9 || (missing > 0 && believed == 0)) {
      findings.hold(
          Hold.of(
              Hold.Code.MISSING,
              "%d of %d readings are missing or cannot be believed, which is more than %d%%. Import"
                  + " or correct them, or check its unit, max_flow and interval, which is irregular"
                  + " if it only reports when water flows. If it served only part of the period,"
                  + " date its link",
              missing,
              missing + believed,
              most));
    }
  }

  private void flagInSpan(Flag.Kind kind, IntervalSteps steps, BitSet marked) {
    if (!marked.isEmpty()) {
      BitSet inSpan = marked.get(0, steps.countBefore(to));
      inSpan.clear(0, steps.countBefore(from));
      findings.flagRuns(kind, steps.reads(), inSpan, Long.MIN_VALUE, Long.MAX_VALUE);
    }
  }
}
