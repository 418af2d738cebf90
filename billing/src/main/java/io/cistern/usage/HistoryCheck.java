package io.cistern.usage;

import io.cistern.column.Nanos;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.BitSet;

/** Sets a meter's water against what it usually uses. */
final class HistoryCheck {
  /** Steps confirm one another if their rates are within this factor. */
  private static final int ALIKE = 3;

  /** Two steps this long confirm each other. Shorter ones take three, since a fault may repeat. */
  private static final long LONG_STEP = 7 * Nanos.PER_DAY;

  /** For this long, the history of a link may be that of the tenant before. */
  private static final Duration NEW_TENANT = Duration.ofDays(90);

  /** No pipe leaks more than this many times its usual use, but a wrong unit gives a thousand. */
  private static final int WORST_LEAK = 300;

  /** Wrong reads seldom come more than this many in a row, or for more than this many days. */
  private static final int LATEST = 3;

  private final MeterSpan source;
  private final Rules rules;
  private final Steps steps;
  private final Findings findings;
  private final double excess;

  HistoryCheck(MeterSpan source, Rules rules, Steps steps, Findings findings) {
    this.source = source;
    this.rules = rules;
    this.steps = steps;
    this.findings = findings;
    this.excess = rules.get(Rules.Threshold.EXCESS_LITERS) + Rules.SLACK_LITERS;
  }

  /**
   * Returns the steps that each alone are several times a usual period.
   *
   * @param left the steps that are not believed anyway
   * @param confirmable whether steps like it next to it make a step believable
   */
  BitSet outliers(BitSet left, boolean confirmable) {
    BitSet doubted = (BitSet) left.clone();
    long period = source.periodLength().toNanos();
    long judgedUntil = Long.MIN_VALUE;
    Usual usual = new Usual(0, 0, false);
    for (int step = 0; step < steps.size(); step++) {
      if (steps.liters(step) <= excess || left.get(step)) {
        continue;
      }
      if (steps.start(step) >= judgedUntil) {
        usual = Usual.before(step, steps, doubted, rules);
        judgedUntil = steps.start(step) + Nanos.PER_DAY;
      }
      double perDay = believable(usual, step);
      long length = steps.duration(step, step + 1);
      boolean large =
          steps.liters(step)
              > rules.get(Rules.Threshold.OUTLIER_TIMES)
                  * perDay
                  * Usual.days(Math.max(period, length));
      boolean couldLeak =
          !usual.known() || steps.liters(step) <= WORST_LEAK * perDay * Usual.days(length);
      if (large && !(confirmable && couldLeak && isConfirmed(step))) {
        doubted.set(step);
        findings.wantEarlier(Reach.YEAR);
        findings.wantLater(Reach.YEAR);
      }
    }
    doubted.andNot(left);
    return doubted;
  }

  /** Returns why one of the {@link #outliers} holds a bill. */
  Hold holdFor(int step, String what) {
    return Hold.of(
        Hold.Code.OUTLIER,
        "%s is %.0f L, which alone is over %d times what it uses in a usual period. Correct the"
            + " reading if it is wrong. If it is right, accept it with release",
        what,
        steps.liters(step),
        rules.get(Rules.Threshold.OUTLIER_TIMES));
  }

  /**
   * Flags a register's leap that is too small to be an outlier, but so near the last read, or a
   * break, that no later one could have contradicted it. Whoever accepts an outlier accepts this
   * too.
   *
   * @param unknown the steps that cannot be believed
   */
  void flagUnconfirmed(Cut open, Cut close, Usual usual, BitSet unknown) {
    int broken = unknown.nextSetBit(close.step());
    int end = broken < 0 ? steps.size() : broken;
    int first =
        Math.min(end - LATEST, steps.countBefore(steps.start(end) - LATEST * Nanos.PER_DAY));
    for (int step = Math.max(open.step(), first); step < close.nextStep(); step++) {
      if (steps.liters(step) <= excess) {
        continue;
      }
      double expected = believable(usual, step) * Usual.days(steps.duration(step, step + 1));
      double leap = 2.0 * rules.get(Rules.Threshold.OUTLIER_TIMES) * expected;
      if (steps.liters(step) > leap && !isConfirmed(step)) {
        findings.flag(Flag.Kind.UNCONFIRMED, steps.start(step), steps.end(step), 0);
        findings.wantLater(Reach.YEAR);
      }
    }
  }

  /** Flags the span's litres if they are far more than usual, or none after a time of use. */
  void flag(BigDecimal liters, Usual usual) {
    long from = source.span().fromNanos();
    long to = source.span().toNanos();
    double least = Usual.least(rules) * Usual.days(to - from);
    double expected = Math.max(least, usual.litersPerDay() * Usual.days(to - from));
    double used = liters.doubleValue();
    if (isHigh(used, least) || used == 0) {
      findings.wantEarlier(Reach.MONTH);
    }
    if (isHigh(used, expected)) {
      findings.flag(Flag.Kind.HIGH, from, to, 0);
      findings.wantEarlier(Reach.YEAR);
    } else if (liters.signum() == 0
        && usual.lately() > 0
        && 2 * (to - from) >= source.periodLength().toNanos()) {
      findings.flag(Flag.Kind.ZERO, from, to, 0);
    }
  }

  private boolean isHigh(double used, double expected) {
    return used > rules.get(Rules.Threshold.HIGH_TIMES) * expected && used > expected + excess;
  }

  private double believable(Usual usual, int step) {
    double own = Usual.believable(usual.litersPerDay(), rules);
    boolean newTenant =
        source.link().from().plus(NEW_TENANT).isAfter(Nanos.toInstant(steps.start(step)));
    return newTenant ? Math.max(own, rules.get(Rules.Threshold.USUAL_LITERS)) : own;
  }

  private boolean isConfirmed(int step) {
    int alike = 0;
    for (int way = -1; way <= 1; way += 2) {
      for (int i = 1; i <= 2 && isAlike(step, step + i * way); i++) {
        alike++;
      }
    }
    // A read of 0 that was not taken and one misread would otherwise confirm each other.
    boolean nearZero =
        steps instanceof RegisterSteps dial
            && (dial.reads().value(step) == 0 || dial.reads().value(Math.max(0, step - 1)) == 0);
    return alike >= (steps.duration(step, step + 1) >= LONG_STEP && !nearZero ? 1 : 2);
  }

  private boolean isAlike(int step, int other) {
    return other >= 0
        && other < steps.size()
        && rate(other) * ALIKE >= rate(step)
        && rate(other) <= rate(step) * ALIKE;
  }

  private double rate(int step) {
    return steps.liters(step) / (double) Math.max(1, steps.duration(step, step + 1));
  }
}
