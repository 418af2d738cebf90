package io.cistern.ingest.columns;

import io.cistern.table.Cells;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import java.util.Arrays;
import java.util.BitSet;

/**
 * What a column of times of day shows about its bare numbers. Beside 100 and 1315, the number 15 is
 * a quarter past midnight; among numbers up to 24, it is three in the afternoon.
 */
final class ClockNumbers {
  private static final int MOST_DIGITS = 6;

  /** The day on which clocks go back has a 25th hour. */
  private static final int LAST_HOUR = 25;

  /** So many odd numbers are no longer faults of their rows. */
  private static final int SEVERAL = 3;

  private final BitSet belowHundred = new BitSet();
  private int longest;

  void see(Cells row, int cell) {
    int number = number(row, cell);
    if (number >= 0) {
      longest = Math.max(longest, row.end(cell) - row.start(cell));
      belowHundred.set(Math.min(number, 100), number < 100);
    }
  }

  /** Returns the number of digits that a time of day has with its zeros, or 0 for hours. */
  int digits(String name) throws FileFault {
    int[] beyondHours = belowHundred.stream().filter(number -> number > LAST_HOUR).toArray();
    boolean minutes =
        beyondHours.length > 0
            && belowHundred.stream().allMatch(number -> number < 60 && number % 5 == 0);
    if (Arrays.stream(beyondHours)
            .filter(number -> number >= 60 || (longest <= 2 && !minutes))
            .count()
        >= SEVERAL) {
      throw new FileFault(
          "the column %s counts beyond %d, and so is no time of day. If it numbers a day's intervals, write their times in it"
              .formatted(FileFault.quote(name), LAST_HOUR));
    }
    return longest > 4 ? MOST_DIGITS : longest > 2 || minutes || Labels.same(name, "hhmm") ? 4 : 0;
  }

  /** Returns whether a cell is a number that the {@link #digits} of earlier rows do not allow. */
  static boolean contradicts(int digits, Cells row, int cell) {
    int number = number(row, cell);
    return number >= 0
        && (row.end(cell) - row.start(cell) > Math.max(2, digits)
            || (digits == 0 && number > LAST_HOUR));
  }

  private static int number(Cells row, int cell) {
    int number = 0;
    for (int at = row.start(cell); at < row.end(cell); at++) {
      int digit = row.bytes()[at] - '0';
      if (digit < 0 || digit > 9 || at - row.start(cell) >= MOST_DIGITS) {
        return -1;
      }
      number = number * 10 + digit;
    }
    return row.isEmpty(cell) ? -1 : number;
  }
}
