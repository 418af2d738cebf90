package io.cistern.usage;

import com.google.common.primitives.Doubles;
import io.cistern.column.Nanos;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Holds a supposed interval meter whose readings are those of a dial or a day counter. */
final class KindCheck {
  /** A morning's use climbs too, so at least this much time is looked at. */
  private static final long SHORTEST = 7 * Nanos.PER_DAY;

  /** At this many times the default use, even a faint likeness to a dial is worth a question. */
  private static final int LARGE = 30;

  private static final int FEWEST_RISES = 4;

  private KindCheck() {}

  /** Checks the readings from one index up to another, with their neighbours if they say little. */
  static void check(Evidence evidence, int from, int to, Rules rules, Findings findings) {
    Reads reads = evidence.reads();
    int enough = Math.max(1, rules.get(Rules.Threshold.CLIMBING_READINGS));
    if (to - from < enough) {
      findings.wantEarlier(Reach.YEAR);
      findings.wantLater(Reach.YEAR);
    }
    int first = from;
    int end = to;
    while ((first > 0 || end < reads.size)
        && (end - first < enough || reads.times[end - 1] - reads.times[first] < SHORTEST)) {
      first = Math.max(0, first - 1);
      end = Math.min(reads.size, end + 1);
    }
    BitSet estimates = evidence.marks().estimates(reads);
    RisesAndFalls shape = new RisesAndFalls(reads, first, end, estimates);
    // Any one reading may be a 0 that could not be taken.
    double perDay =
        Doubles.max(reads.value(first), reads.value((first + end) / 2), reads.value(end - 1))
            * evidence.scale().factor()
            * (end - first)
            / Usual.days(reads.times[end - 1] - reads.times[first]);
    double usual = rules.get(Rules.Threshold.USUAL_LITERS);
    if (turnsIntoDial(evidence, to, LARGE * usual)) {
      findings.hold(
          Hold.of(
              Hold.Code.KIND,
              "its last readings leap and then keep climbing, as if it now sent its dial. Correct"
                  + " them, or give the sensor two dated links that meet at the change, each with"
                  + " its kind"));
    }
    if (evidence.source().meter().isKindDeclared()) {
      if (shape.onlyClimbs(enough) && perDay > rules.get(Rules.Threshold.HIGH_TIMES) * usual) {
        findings.hold(dial(""));
      }
      return;
    }
    if (evidence.source().meter().wrapsAt().isPresent()) {
      findings.hold(
          Hold.of(
              Hold.Code.KIND,
              "it has a wraps_at, as only a register does, but no kind. Set its kind with meters"
                  + " import"));
    }
    // A dial or a counter in an empty house shows what it is only in other months.
    if (shape.saysLittle(enough)) {
      findings.wantEarlier(Reach.MONTH);
      findings.wantLater(shape.moves() > 0 ? Reach.MONTH : Reach.NONE);
    }
    RisesAndFalls wider =
        shape.saysLittle(enough) ? new RisesAndFalls(reads, 0, reads.size, estimates) : shape;
    boolean large = perDay > LARGE * usual;
    boolean stillAndHigh =
        shape.saysLittle(enough) && perDay > rules.get(Rules.Threshold.HIGH_TIMES) * usual;
    // Volumes are seldom the very same, and above the usual use, for two months.
    if (stillAndHigh || (wider.moves() == 0 && perDay > 2 * usual)) {
      findings.wantEarlier(Reach.YEAR);
    }
    if (shape.isDial()
        || (shape.mostlyClimbs() && !shape.startsAgainOften())
        || ((stillAndHigh || shape.moves() > 0) && shape.saysLittle(enough) && wider.mostlyClimbs())
        || (shape.saysLittle(enough) && (shape.climbsBriefly() || wider.climbsBriefly()))
        || (stillAndHigh && wider.isDial())
        || (stillAndHigh && shape.moves() == 0 && wider.moves() >= FEWEST_RISES)
        || (large && (shape.creeps() || wider.creeps()))
        || shape.fellFromDial(from, to, LARGE * usual / evidence.scale().factor())) {
      findings.hold(dial(", or to interval if each is a volume"));
    } else if (shape.isCounter() || (shape.moves() > 0 && wider.isCounter())) {
      findings.hold(
          Hold.of(
              wider.startsAgainOften() ? Hold.Code.DAY_COUNTER : Hold.Code.KIND,
              "its readings climb and then start again near 0, as a counter does. Give it a column"
                  + " with volumes or with the running total and set its kind with meters import,"
                  + " to interval if each is a volume"));
    }
  }

  /** Returns whether the readings before an index end in a large leap and some slight rises. */
  private static boolean turnsIntoDial(Evidence evidence, int end, double large) {
    Reads reads = evidence.reads();
    int leap = end - 1;
    while (leap > 0
        && reads.value(leap) >= reads.value(leap - 1)
        && reads.value(leap) <= 1.1 * reads.value(leap - 1)) {
      leap--;
    }
    if (leap <= 0 || reads.value(leap) < 10 * reads.value(leap - 1)) {
      return false;
    }
    long rises =
        IntStream.range(leap + 1, end).filter(i -> reads.value(i) > reads.value(i - 1)).count();
    long time = reads.times[end - 1] - reads.times[leap];
    return rises >= FEWEST_RISES
        && time >= Nanos.PER_DAY
        && reads.roughSum(leap, end) * evidence.scale().factor() / Usual.days(time) > large;
  }

  private static Hold dial(String otherwise) {
    return Hold.of(
        Hold.Code.KIND,
        "its readings keep climbing, so it is probably a register. Set its kind to register with"
            + " meters import%s",
        otherwise);
  }
}
