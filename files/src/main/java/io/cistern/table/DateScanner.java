package io.cistern.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Locale;
import java.util.Set;

/** Reads the date at the start of a cell. Rows of one day come in runs, so it keeps the last. */
final class DateScanner {
  private static final int MAX_LENGTH = 48;
  private static final int LAST_TWO_DIGIT_YEAR = 69;
  private static final Set<String> WEEKDAYS =
      Set.of("mon", "tue", "wed", "thu", "fri", "sat", "sun");
  private static final Set<String> ORDINALS = Set.of("st", "nd", "rd", "th");

  private final TimeStyle style;
  private final int[] parts = new int[3];
  private final int[] widths = new int[3];
  private final byte[] last = new byte[MAX_LENGTH];
  private int lastLength;
  private long epochDay;

  DateScanner(TimeStyle style) {
    this.style = style;
  }

  long epochDay() {
    return epochDay;
  }

  /** Returns the position after the date, or -1 if there is none. */
  int scan(byte[] text, int from, int to) {
    int end = from + lastLength;
    if (lastLength > 0
        && end <= to
        && (end == to || !TimeScanner.isDigit(text[end]))
        && ByteSearch.same(last, 0, text, from, lastLength)) {
      return end;
    }
    end = scanAnew(text, from, Math.min(to, from + MAX_LENGTH));
    lastLength = Math.max(0, end - from);
    System.arraycopy(text, from, last, 0, lastLength);
    return end;
  }

  private int scanAnew(byte[] text, int from, int to) {
    int count = 0;
    int named = -1;
    int at = from;
    while (count < 3 && at < to) {
      int start = at;
      if (TimeScanner.isDigit(text[at])) {
        int number = 0;
        while (at < to && TimeScanner.isDigit(text[at]) && at - start <= 8) {
          number = number * 10 + text[at++] - '0';
        }
        if (count == 0 && at - start == 8 && at < to && (text[at] == 'T' || text[at] == ' ')) {
          return use(number / 10_000, number / 100 % 100, number % 100) ? at : -1;
        }
        parts[count] = number;
        widths[count++] = at - start;
      } else if (isLetter(text[at])) {
        while (at < to && isLetter(text[at])) {
          at++;
        }
        String word = new String(text, start, at - start, UTF_8).toLowerCase(Locale.ROOT);
        Integer month = MonthNames.find(word);
        if (month != null && named < 0) {
          named = count;
          parts[count] = month;
          widths[count++] = 2;
        } else if (count == 0
            ? !WEEKDAYS.contains(Ascii.truncate(word, 3, ""))
            : !ORDINALS.contains(word)) {
          return -1;
        }
      } else if (at > from && "-/., ".indexOf(text[at]) >= 0) {
        at++;
      } else {
        return -1;
      }
    }
    return count == 3 && order(named) ? at : -1;
  }

  private boolean order(int named) {
    if (widths[0] == 4) {
      return named != 2 && use(0, 1, 2, widths[0]);
    }
    if (named >= 0 && widths[2] == 4) {
      return use(2, named, 1 - named, 4);
    }
    return switch (style) {
      case DMY -> named != 2 && (named == 0 ? use(2, 0, 1, widths[2]) : use(2, 1, 0, widths[2]));
      case MDY -> named < 0 && use(2, 0, 1, widths[2]);
      case YMD -> named != 0 && named != 2 && use(0, 1, 2, widths[0]);
      default -> false;
    };
  }

  private boolean use(int year, int month, int day, int yearWidth) {
    int century = yearWidth == 4 ? 0 : parts[year] <= LAST_TWO_DIGIT_YEAR ? 2000 : 1900;
    return (yearWidth == 4 || yearWidth == 2)
        && widths[month] <= 2
        && widths[day] <= 2
        && use(century + parts[year], parts[month], parts[day]);
  }

  /** Keeps the date if it exists, and returns whether it does. */
  boolean use(int year, int month, int day) {
    if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
      return false;
    }
    epochDay = LocalDate.of(year, month, day).toEpochDay();
    return true;
  }

  private static boolean isLetter(byte next) {
    return next < 0 || ((next | 0x20) >= 'a' && (next | 0x20) <= 'z');
  }
}
