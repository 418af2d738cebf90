package io.cistern.usage;

import com.google.common.collect.Comparators;
import io.cistern.TimeRange;
import io.cistern.column.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.Optional;

/**
 * Chooses where a register's span opens and closes. The choice depends on the reads and on the
 * boundary alone, so that the bills on both sides of it make the same one.
 */
final class BoundaryReads {
  /** This many reads in a row show what a register's track is. */
  private static final int WITNESSES = 3;

  private final MeterSpan source;
  private final Rules rules;
  private final RegisterSteps steps;
  private final long[] times;
  private final int size;
  private final BitSet unknown;

  /**
   * Prepares the choice.
   *
   * @param unknown the steps that cannot be believed
   */
  BoundaryReads(MeterSpan source, Rules rules, RegisterSteps steps, BitSet unknown) {
    this.source = source;
    this.rules = rules;
    this.steps = steps;
    this.times = steps.reads().times;
    this.size = steps.reads().size;
    this.unknown = unknown;
  }

  Optional<Cut> opening() {
    long from = source.span().fromNanos();
    return source.startsLink() ? linkStart() : insideLink(from, source.openingWindow(rules));
  }

  Optional<Cut> closing() {
    long to = source.span().toNanos();
    return source.endsLink() ? linkEnd() : insideLink(to, source.closingWindow(rules));
  }

  /** A period's boundary takes no read from beyond those at which the link starts and ends. */
  private Optional<Cut> insideLink(long edge, long window) {
    Instant time = Nanos.toInstant(edge);
    Duration near = Duration.ofNanos(window + rules.linkWindow()).plusDays(2);
    TimeRange link = source.link();
    Cut start = Cut.before(0);
    Cut end = Cut.before(steps.size());
    Cut least = link.from().isAfter(time.minus(near)) ? linkStart().orElse(start) : start;
    Cut most = link.to().isBefore(time.plus(near)) ? linkEnd().orElse(end) : end;
    return at(edge, window, least.nextStep(), most.step())
        .map(cut -> Comparators.min(most, Comparators.max(least, cut)));
  }

  private Optional<Cut> linkStart() {
    return atLink(source.link().from(), false).map(this::pastFitting);
  }

  /** A tenant who moves in just after the meter was replaced starts on the new one's first read. */
  private Cut pastFitting(Cut cut) {
    int step = cut.step();
    boolean fitted =
        unknown.get(step)
            && steps.end(step) < source.link().fromNanos()
            && steps.duration(step, step + 1) < Nanos.PER_HOUR / 2
            && steps.reads().value(step + 1) == 0
            && steps.lastReadBy(source.link().fromNanos()) == step + 1;
    return fitted ? Cut.before(step + 1) : cut;
  }

  private Optional<Cut> linkEnd() {
    return atLink(source.link().to(), source.end().exchange() != MeterSpan.Exchange.NONE);
  }

  /**
   * A link that is given as a date takes that day's first read. A meter that was replaced that day,
   * and has not been read since, takes its last.
   */
  private Optional<Cut> atLink(Instant time, boolean replaced) {
    long edge = Nanos.of(time);
    LocalDate day = LocalDate.ofInstant(time, source.zone());
    if (day.atStartOfDay(source.zone()).toInstant().equals(time)) {
      long nextDay = Nanos.of(day.plusDays(1).atStartOfDay(source.zone()).toInstant());
      int last = steps.lastReadBy(edge);
      int first = last >= 0 && steps.isOnTime(last, edge) ? last : last + 1;
      if (first < size && times[first] < nextDay && !steps.isOnTime(first, nextDay)) {
        return Optional.of(Cut.before(replaced && times[size - 1] < nextDay ? size - 1 : first));
      }
    } else if (replaced && size > 0 && Math.abs(times[size - 1] - edge) <= Nanos.PER_HOUR) {
      return Optional.of(Cut.before(size - 1));
    }
    return !replaced && awaitsRead(edge)
        ? Optional.of(Cut.before(size - 1))
        : at(edge, rules.linkWindow(), 0, size - 1);
  }

  /**
   * Returns whether a link starts or ends after the last read, which is too old for that but closes
   * the period: the route was read, and then the tenant moved. It stands in until the next.
   */
  private boolean awaitsRead(long edge) {
    long end = source.period().toNanos();
    return size > 0
        && times[size - 1] < edge
        && edge <= end
        && !isNear(size - 1, edge, rules.linkWindow())
        && isNear(size - 1, end, rules.window(source.periodLength()));
  }

  /** Flags the time for which the last read stands in at the span's start or end. */
  void flagAwaited(Findings findings) {
    long to = source.span().toNanos();
    if ((source.startsLink() && awaitsRead(source.span().fromNanos()))
        || (source.endsLink() && awaitsRead(to))) {
      findings.flag(Flag.Kind.MAYBE_LATE, times[size - 1], to, 0);
      findings.wantLater(Reach.ALL);
    }
  }

  /**
   * Returns the last read in the window up to an edge, or else the first in the window after it, or
   * else the place on the line between the reads on either side.
   *
   * @param least the first read that may be taken
   * @param most the last one
   */
  private Optional<Cut> at(long edge, long window, int least, int most) {
    int last = steps.lastReadBy(edge);
    int before = Math.min(last, most);
    if (before >= least && isNear(before, edge, window)) {
      return Optional.of(Cut.before(beforeBreak(before, least, edge, window)));
    }
    int after = Math.max(last + 1, least);
    if (after <= most && after < size && isNear(after, edge, window)) {
      return Optional.of(Cut.before(after));
    }
    return last >= 0 && last + 1 < size
        ? Optional.of(new Cut(last, Math.max(0, edge - times[last])))
        : Optional.empty();
  }

  /** Reads after a break are in doubt, so one in the window before the break is taken instead. */
  private int beforeBreak(int read, int least, long edge, long window) {
    int taken = read;
    for (int step = unknown.previousSetBit(read - 1);
        step >= least && isNear(step, edge, window);
        step = unknown.previousSetBit(step - 1)) {
      if (step - unknown.previousSetBit(step - 1) >= WITNESSES) {
        taken = step;
      }
    }
    return taken;
  }

  private boolean isNear(int read, long edge, long window) {
    return Math.abs(times[read] - edge) <= window + steps.grace();
  }
}
