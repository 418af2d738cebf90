package io.cistern.usage;

import io.cistern.column.Nanos;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Looks at when an interval meter's readings came: too many of them, or none for too long. */
final class SpacingCheck {
  /** Three readings within this many steps are one too many. */
  private static final double CROWDED = 1.15;

  /** This many pairs of equal values in a row are a file that was imported twice. */
  private static final int TWINS = 4;

  /** With this many spacings, the two longest are not taken as the meter's habit. */
  private static final int MANY = 20;

  private static final long SHORTEST_SILENCE = 6 * Nanos.PER_HOUR;

  private final MeterSpan source;
  private final Reads reads;
  private final long[] times;
  private final int first;
  private final int end;
  private final Findings findings;

  /** Prepares to check the readings from one index up to another, which are those of the span. */
  SpacingCheck(MeterSpan source, Reads reads, int first, int end, Findings findings) {
    this.source = source;
    this.reads = reads;
    this.times = reads.times;
    this.first = first;
    this.end = end;
    this.findings = findings;
  }

  void holdForExtraReadings(Pace pace) {
    OptionalInt extra =
        IntStream.range(first, end)
            .filter(i -> reads.value(i) > 0 && (isCrowded(i, pace) || isTwin(i)))
            .findFirst();
    long span = source.span().toNanos() - source.span().fromNanos();
    boolean tooMany =
        pace.isConstant() && end - first > CROWDED * (double) span / (double) pace.at(0) + 2;
    boolean endsEarly = end > 1 && times[end - 1] - times[end - 2] < 0.9 * pace.at(times[end - 1]);
    if (extra.isPresent() || tooMany || endsEarly) {
      // They may be the first of a quicker pace, or of many twins.
      findings.wantLater(Reach.MONTH);
    }
    if (extra.isPresent() || tooMany) {
      findings.hold(
          Hold.of(
              Hold.Code.EXTRA_READINGS,
              "it has more readings than its pace allows, the first near %s: values sent twice,"
                  + " day totals among them, or one file in two zones. Remove or exclude the extra"
                  + " ones; if all are right, set its interval with meters import, to irregular if"
                  + " it keeps none",
              source.show(times[extra.orElse(first)])));
    }
  }

  /** Holds a meter that keeps no pace if it was silent far longer than it otherwise is. */
  void holdForSilence(Rules rules) {
    long from = source.span().fromNanos();
    long to = source.span().toNanos();
    long[] sorted = reads.spacings();
    Arrays.sort(sorted);
    for (int next = first; next <= end; next++) {
      long start = next == 0 ? from : times[next - 1];
      long stop = next == reads.size ? to : times[next];
      boolean isLongest =
          next > 0 && next < reads.size && stop - start == sorted[sorted.length - 1];
      long habit = sorted[sorted.length - (sorted.length >= MANY ? 3 : isLongest ? 2 : 1)];
      if (Math.min(stop, to) - Math.max(start, from) > SHORTEST_SILENCE
          && (stop - start) / Math.max(1, rules.get(Rules.Threshold.SILENCE_TIMES)) > habit) {
        findings.wantEarlier(Reach.YEAR);
        findings.hold(
            Hold.of(
                Hold.Code.SILENT,
                "it sent nothing from %s to %s, far longer than it otherwise pauses. Import those"
                    + " readings; if it only reports when water flows, set its interval to"
                    + " irregular with meters import",
                source.show(start),
                source.show(stop)));
        return;
      }
    }
  }

  private boolean isCrowded(int i, Pace pace) {
    if (i == 0 || pace.isNone()) {
      return false;
    }
    long step = Math.min(pace.at(times[i - 1]), pace.at(times[i]));
    return (i + 1 < reads.size && (double) (times[i + 1] - times[i - 1]) <= CROWDED * (double) step)
        || (times[i] - times[i - 1] < step / 2 && reads.value(i) == reads.value(i - 1));
  }

  private boolean isTwin(int i) {
    return i + 1 < reads.size
        && reads.value(i) == reads.value(i + 1)
        && IntStream.range(0, TWINS).anyMatch(pair -> startsTwins(i - 2 * pair));
  }

  /** Twins have one value and a fixed lag, which differs from the time to the next pair. */
  private boolean startsTwins(int start) {
    if (start < 0 || start + 2 * TWINS > reads.size) {
      return false;
    }
    long lag = times[start + 1] - times[start];
    long pair = times[start + 2] - times[start];
    for (int i = start; i < start + 2 * TWINS; i += 2) {
      if (reads.value(i) <= 0
          || reads.value(i) != reads.value(i + 1)
          || Math.abs(times[i + 1] - times[i] - lag) > lag / 100
          || (i > start && Math.abs(times[i] - times[i - 2] - pair) > pair / 100)) {
        return false;
      }
    }
    return Math.abs(pair - 2 * lag) > pair / 20;
  }
}
