package io.cistern.usage;

import io.cistern.column.Nanos;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Judges days without use that reach across a span's start or end. Only the step that ends them
 * shows whether the house was empty or its radio {@link Stalls stalled}, so a bill is known only if
 * that step is there and is ordinary use.
 *
 * @param doubted the steps that cannot be believed, are estimates, or come after a gap
 */
record IdleDays(
    MeterSpan source, Rules rules, Steps steps, IntPredicate doubted, Findings findings) {
  /** Any house may use no water for this long. */
  private static final long ORDINARY = 6 * Nanos.PER_HOUR;

  /** A stalled radio keeps repeating itself. Fewer steps without use are reads that agree. */
  private static final int FEWEST_REPEATS = 3;

  private static final long MONTH = Reach.MONTH.length().toNanos();

  /** The steps from one up to another, which have no use. */
  private record Spell(int first, int end) {}

  /**
   * Flags the idle days before a span if it may have their water.
   *
   * @param window how long before its start they must have begun to change the bill
   */
  void flagOpening(Cut opening, Cut closing, long window) {
    long from = source.span().fromNanos();
    across(opening, from - window)
        .filter(spell -> spell.end < closing.nextStep() && standsOut(spell, from))
        .ifPresent(spell -> flag(Flag.Kind.MAYBE_LATE, spell));
  }

  /**
   * Flags the idle days at a span's end if nothing has ended them, or nothing that is believed.
   *
   * @param window how long before its end they must have begun to change the bill
   * @param unusual whether the span's own readings make its idle end worth a doubt
   */
  void flagClosing(Cut opening, Cut closing, long window, boolean unusual) {
    long to = source.span().toNanos();
    Optional<Spell> found = across(closing, to - window);
    if (found.isEmpty()) {
      return;
    }
    Spell spell = found.get();
    // No use in a whole period is billed as it stands, and has the flag zero.
    boolean empty =
        spell.first <= opening.step()
            && to - steps.start(spell.first)
                >= source.periodLength().toNanos() - source.openingWindow(rules);
    if (spell.end < steps.size()) {
      // The catch-up may also have been lost in a gap, with a quiet night after it.
      int soon = Math.min(spell.end, steps.countBefore(to + MONTH));
      if (doubted.test(spell.end)
          || IntStream.range(closing.nextStep(), soon).anyMatch(doubted)
          || standsOut(spell, to)) {
        flag(Flag.Kind.MAYBE_LATE, spell);
      }
    } else if (unusual && !empty && isRepeated(spell)) {
      findings.wantLater(Reach.YEAR);
      flag(Flag.Kind.IDLE, spell);
    }
  }

  /** Returns the idle days that lead up to a place, if they began before a time. */
  private Optional<Spell> across(Cut cut, long begunBefore) {
    int first = cut.nextStep();
    while (first > 0 && steps.liters(first - 1) == 0) {
      first--;
    }
    if (first == cut.nextStep() || steps.start(first) >= begunBefore) {
      return Optional.empty();
    }
    int end = cut.nextStep();
    while (end < steps.size() && steps.liters(end) == 0) {
      end++;
    }
    // Clocks drift and change, so an hour short of some days counts as those days.
    long days = (steps.end(end - 1) - steps.start(first) + Nanos.PER_HOUR) / Nanos.PER_DAY;
    return days < rules.get(Rules.Threshold.IDLE_DAYS)
        ? Optional.empty()
        : Optional.of(new Spell(first, end));
  }

  private boolean isRepeated(Spell spell) {
    long quickest =
        Math.min(
            steps.duration(spell.first, spell.first + 1), steps.duration(spell.end - 1, spell.end));
    return spell.end - spell.first >= FEWEST_REPEATS && quickest <= 2 * Nanos.PER_DAY;
  }

  /**
   * Returns whether the step that ends a spell, within a month of a boundary, is a tenth larger
   * than any in the months around it. Half the largest is enough if another idle day follows it.
   */
  private boolean standsOut(Spell spell, long edge) {
    int step = spell.end;
    if (!isRepeated(spell) || steps.start(step) - edge > MONTH) {
      return false;
    }
    findings.wantEarlier(Reach.MONTH);
    int nextDay = Math.min(steps.size(), steps.countBefore(steps.end(step) + Nanos.PER_DAY));
    boolean lone = nextDay > step + 1 && steps.roughSum(step + 1, nextDay) == 0;
    double least = steps.liters(step) / (lone ? 0.5 : 1.1);
    long length = steps.duration(step, step + 1);
    return IntStream.concat(
            IntStream.range(steps.countBefore(steps.start(spell.first) - MONTH), spell.first),
            IntStream.range(
                step + 1, Math.min(steps.size(), steps.countBefore(steps.end(step) + MONTH))))
        .noneMatch(
            other ->
                steps.liters(other) >= least
                    && steps.duration(other, other + 1) < 2 * length
                    && !doubted.test(other));
  }

  private void flag(Flag.Kind kind, Spell spell) {
    findings.flag(kind, steps.start(spell.first), steps.end(spell.end - 1), 0);
  }

  /**
   * Returns whether an interval meter's readings from one index up to another end in a day without
   * use, or in hours in which it had use on each of its earlier days with any. Only then are the
   * later ones worth fetching, since most meters are idle at midnight.
   *
   * @param to the time at which those readings end
   */
  static boolean endsUnusually(IntervalSteps steps, int first, int end, long to) {
    Reads reads = steps.reads();
    int idleFrom = end;
    while (idleFrom > first && reads.value(idleFrom - 1) == 0) {
      idleFrom--;
    }
    if (idleFrom == end) {
      return false;
    }
    long idle = to - steps.start(idleFrom);
    if (idleFrom == first || idle >= Nanos.PER_DAY) {
      return true;
    } else if (idle < ORDINARY - ORDINARY / 100) {
      return false;
    }
    long earliest = steps.start(first) + Nanos.PER_DAY;
    for (long day = to - Nanos.PER_DAY; day >= earliest; day -= Nanos.PER_DAY) {
      int last = steps.countBefore(day);
      if (reads.largest(steps.countBefore(day - idle), last) == 0
          && reads.largest(steps.countBefore(day - Nanos.PER_DAY), last) > 0) {
        return false;
      }
    }
    return true;
  }
}
