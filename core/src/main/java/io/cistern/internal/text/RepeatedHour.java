package io.cistern.internal.text;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Places a series' local times in the hour that occurs twice when clocks go back. The order of
 * writing decides: of 02:00, 02:30, 02:00, 02:30 the last two are in the second pass. A row that
 * was written twice over counts once. If the hour was logged only once, it joins the rows written
 * before it, or else those after it. Anything else is ambiguous.
 */
public final class RepeatedHour {
  /** The row outside the hour that was written just before its rows, or else just after them. */
  public enum Neighbour {
    NONE,
    EARLIER_ROW_BEFORE,
    LATER_ROW_AFTER,
    /** The series was written newest first. */
    LATER_ROW_BEFORE,
    /** The series was written newest first. */
    EARLIER_ROW_AFTER
  }

  /** Where a row belongs. */
  public enum Pass {
    FIRST,
    SECOND,
    DUPLICATE
  }

  private RepeatedHour() {}

  /**
   * Returns the pass of each row, or nothing if that cannot be told.
   *
   * @param times the rows' local times, in the order of writing
   * @param sameAsPrevious whether a row has the time and the values of the one before it
   */
  public static Optional<List<Pass>> settle(
      long[] times, IntPredicate sameAsPrevious, Neighbour neighbour) {
    int[] kept = IntStream.range(0, times.length).toArray();
    boolean oldestFirst =
        switch (neighbour) {
          case NONE -> turns(times, kept, true).length <= turns(times, kept, false).length;
          case EARLIER_ROW_BEFORE, LATER_ROW_AFTER -> true;
          case LATER_ROW_BEFORE, EARLIER_ROW_AFTER -> false;
        };
    int[] turns = turns(times, kept, oldestFirst);
    if (turns.length > 1) {
      kept = Arrays.stream(kept).filter(row -> row == 0 || !sameAsPrevious.test(row)).toArray();
      turns = turns(times, kept, oldestFirst);
    }
    if (turns.length > 1 || (turns.length == 0 && neighbour == Neighbour.NONE)) {
      return Optional.empty();
    }
    boolean rowBefore =
        neighbour == Neighbour.EARLIER_ROW_BEFORE || neighbour == Neighbour.LATER_ROW_BEFORE;
    int turn = turns.length == 1 ? turns[0] : rowBefore ? kept.length : 0;
    Pass[] passes = new Pass[times.length];
    Arrays.fill(passes, Pass.DUPLICATE);
    for (int i = 0; i < kept.length; i++) {
      passes[kept[i]] = (i >= turn) == oldestFirst ? Pass.SECOND : Pass.FIRST;
    }
    return Optional.of(List.of(passes));
  }

  /** Returns the positions at which time stops rising, or stops falling if the newest is first. */
  private static int[] turns(long[] times, int[] kept, boolean oldestFirst) {
    return IntStream.range(1, kept.length)
        .filter(i -> Long.compare(times[kept[i]], times[kept[i - 1]]) != (oldestFirst ? 1 : -1))
        .toArray();
  }
}
