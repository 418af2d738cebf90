package io.cistern.datastream.source;

import io.cistern.formula.Rational;
import java.util.List;
import java.util.OptionalDouble;

/**
 * What to do with the rows of an old server that cannot be taken as they stand.
 *
 * @param onConflict for rows of one instant with different values
 * @param skipBadTimes whether a date or local time that does not exist is no point, or an error
 * @param missing values that stand for no value, such as -9999
 * @param onText for text in the column of the value
 */
public record RowRules(
    OnConflict onConflict, boolean skipBadTimes, List<Double> missing, OnText onText) {
  /** Every doubtful row is an error. */
  public static final RowRules STRICT =
      new RowRules(OnConflict.ERROR, false, List.of(), OnText.ERROR);

  /** Which row of an instant counts. First and last are in the order of writing. */
  public enum OnConflict {
    ERROR,
    SKIP,
    FIRST,
    LAST,
    MIN,
    MAX;

    public boolean needsOrderOfWriting() {
      return this == FIRST || this == LAST;
    }
  }

  /** Whether text is an error, is no point, or is a point if it spells a number. */
  public enum OnText {
    ERROR,
    SKIP,
    PARSE
  }

  public RowRules {
    missing = List.copyOf(missing);
  }

  /** Returns the number that text spells, such as 12.5 for " 12.5" and none for "n/a". */
  public static OptionalDouble numberIn(String text) {
    return Rational.parse(text).stream()
        .mapToDouble(Rational::doubleValue)
        .filter(Double::isFinite)
        .findFirst();
  }
}
