package io.cistern.usage;

import io.cistern.TimeRange;
import java.util.ArrayList;
import java.util.List;

/** The readings that a regular interval meter should have sent in a span, and did not. */
final class Gaps {
  static final Gaps NONE = new Gaps(0);

  /** Missing readings, the first of which would have started at a time, a step apart. */
  private record Gap(long first, long step, long count) {
    /**
     * Returns how many start before a time. Clocks drift, so a tenth of a step early is on time.
     */
    long countBefore(long time) {
      long room = time - step / 10 - first;
      return room <= 0 ? 0 : Math.min(count, (room - 1) / step + 1);
    }
  }

  private final List<Gap> gaps = new ArrayList<>(0);
  private final long covered;
  private long count;
  private long duration;

  private Gaps(long covered) {
    this.covered = covered;
  }

  /** Finds the gaps around and between the steps from one place to a later one. */
  static Gaps of(IntervalSteps steps, Cut opening, Cut closing, TimeRange span) {
    Gaps found =
        new Gaps(steps.duration(opening.step(), closing.step()) + closing.into() - opening.into());
    long from = span.fromNanos();
    long to = span.toNanos();
    int first = opening.nextStep();
    int last = closing.step();
    boolean inner = !steps.pace().isUnbroken() || !steps.reads().isWhole();
    for (int next = first; next <= last; next = inner || next == last ? next + 1 : last) {
      Gap gap = before(next, steps, from, to);
      // A stamp at the end of a reading puts it in the span in which it ends.
      long shift = steps.endStamped() ? gap.step - gap.step / 5 : 0;
      long skipped = gap.countBefore(from - shift);
      long missing = gap.countBefore(to - shift) - skipped;
      if (missing > 0) {
        found.gaps.add(new Gap(gap.first + skipped * gap.step, gap.step, missing));
        found.count += missing;
        found.duration += missing * gap.step;
      }
    }
    return found;
  }

  /**
   * Returns how many readings fit into a time; one is missing once the next is half a step late.
   */
  static long slots(long silence, long step) {
    return Math.max(0, (silence + step / 2) / step);
  }

  boolean isEmpty() {
    return count == 0;
  }

  long count() {
    return count;
  }

  /** Returns the time that the missing readings stand for. */
  long duration() {
    return duration;
  }

  /** Returns the time that the span's other readings stand for. */
  long covered() {
    return covered;
  }

  long durationBefore(long time) {
    return gaps.stream().mapToLong(gap -> gap.countBefore(time) * gap.step).sum();
  }

  /** Returns whether a reading is missing within a step of a time. */
  boolean touches(long time) {
    return gaps.stream()
        .anyMatch(
            gap -> time >= gap.first - gap.step && time <= gap.first + (gap.count + 1) * gap.step);
  }

  void flag(Findings findings, boolean endStamped) {
    for (Gap gap : gaps) {
      long stamp = gap.first + (endStamped ? gap.step : 0);
      findings.flag(Flag.Kind.MISSING, stamp, stamp + (gap.count - 1) * gap.step, gap.count);
    }
  }

  /** Returns the gap before a step. Before the first and after the last, it outlasts the span. */
  private static Gap before(int next, IntervalSteps steps, long from, long to) {
    if (next == 0) {
      long step = steps.paceOf(0);
      long count = Math.max(0, (steps.start(0) - from) / step + 2);
      return new Gap(steps.start(0) - count * step, step, count);
    }
    long end = steps.end(next - 1);
    long step = steps.pace().at(end);
    long count =
        next == steps.size()
            ? Math.max(0, (to - end) / step + 2)
            : slots(steps.start(next) - end, step);
    return new Gap(end, step, count);
  }
}
