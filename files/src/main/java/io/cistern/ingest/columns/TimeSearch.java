package io.cistern.ingest.columns;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import io.cistern.table.TimeScanner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the {@link TimeColumns} from a file's header and first rows. */
final class TimeSearch {
  private static final List<String> DATE_PARTS =
      List.of(
          "year|yyyy|yy|yr|jahr|a\u00f1o|ano|anno|ann\u00e9e|jaar",
          "month|mm|mo|mon|monat|mes|mese|mois|maand",
          "day|dd|dy|tag|d[i\u00ed]a|giorno|jour|dag");
  private static final List<String> CLOCK_PARTS =
      List.of(
          "hour|hh|hr|stunde|hora|ora|heure|uur",
          "minute|minuto|minuut|min|mn|mi|mm|mm_2",
          "second|sec|ss|sekunde|segundo");

  /**
   * The score of a column that is only named like a time, and of a date like that of installation.
   */
  private static final int NAME_ONLY = 1;

  private static final int SIDE_DATE = 2;

  private final TimeRecognizer times;
  private final Header header;
  private final List<String> names;

  TimeSearch(TimeRecognizer times, Header header) {
    this.times = times;
    this.header = header;
    this.names = header.names();
  }

  /** Returns the columns that the user names, completed with those that the file shows. */
  TimeColumns find(List<String> wanted) throws FileFault {
    List<Integer> given = new ArrayList<>();
    for (String name : wanted) {
      given.add(ColumnNames.require(names, name, "[option time-column]"));
    }
    if (given.size() > 1) {
      int dates = given.size() > 2 && !mostly(given.get(0), times::isTime) ? DATE_PARTS.size() : 1;
      return columns(given.subList(0, dates), given.subList(dates, given.size()));
    }
    if (!given.isEmpty() && mostly(given.get(0), TimeColumns::looksLikeClock)) {
      return columns(findDates(), given);
    }
    List<Integer> dates = given.isEmpty() ? findDates() : given;
    return columns(
        dates, dates.size() > 1 || hasDatesOnly(dates.get(0)) ? findClocks(dates) : List.of());
  }

  private TimeColumns columns(List<Integer> dates, List<Integer> clocks) {
    int last = clocks.isEmpty() ? dates.get(0) : clocks.get(0);
    List<String> cells = header.data().stream().map(row -> row.cell(last)).toList();
    return new TimeColumns(dates, clocks, TimeRanges.areRanges(cells, !clocks.isEmpty()), 0);
  }

  /** Returns the column with the end of each row's period, or -1. */
  int findEnd(TimeColumns time) {
    return IntStream.range(0, names.size())
        .filter(
            column ->
                !time.has(column)
                    && ColumnNames.isEnd(names.get(column))
                    && mostly(column, times::isTime))
        .findFirst()
        .orElse(-1);
  }

  private boolean hasDatesOnly(int column) {
    return mostly(column, cell -> isDate(cell) || cell.matches("\\d{5}|\\d{8}"))
        && header.data().stream()
            .allMatch(
                row -> times.date(row.cell(column)).map(TimeScanner::isMidnight).orElse(true));
  }

  private boolean isDate(String cell) {
    return times.date(cell).isPresent();
  }

  private List<Integer> findDates() throws FileFault {
    int[] scores = IntStream.range(0, names.size()).map(this::score).toArray();
    int best = Arrays.stream(scores).max().orElse(0);
    List<Integer> parts = DATE_PARTS.stream().map(this::named).toList();
    if (best <= SIDE_DATE && !parts.contains(-1)) {
      return parts;
    }
    List<Integer> likeliest =
        IntStream.range(0, names.size())
            .filter(
                column ->
                    best > 0
                        ? scores[column] == best
                        : header.cells().isEmpty() && mostly(column, times::isTime))
            .boxed()
            .toList();
    if (likeliest.isEmpty()) {
      throw new FileFault(
          "it has no time column among "
              + FileFault.quoteAll(names)
              + ": name it with [option time-column]");
    }
    List<Integer> starts =
        likeliest.stream().filter(column -> !ColumnNames.isEnd(names.get(column))).toList();
    List<Integer> rivals = starts.isEmpty() ? likeliest : starts;
    boolean alike =
        header.data().stream()
            .allMatch(row -> rivals.stream().map(row::cell).distinct().count() == 1);
    if (best != NAME_ONLY && !alike && !isDateAndClock(rivals)) {
      throw new FileFault(
          "any of "
              + FileFault.quoteAll(Lists.transform(rivals, names::get))
              + " could be the time: name it with [option time-column]");
    }
    return rivals.subList(0, 1);
  }

  /** Returns whether two columns that both hold numbers are like 20260613 and 131500. */
  private boolean isDateAndClock(List<Integer> columns) {
    return columns.size() == 2
        && ColumnNames.isClock(names.get(columns.get(1)))
        && !mostly(columns.get(1), this::isDate)
        && hasDatesOnly(columns.get(0));
  }

  /**
   * Scores a column by how surely its name means a time, and then prefers written dates to numbers.
   * Numbers like 1773360000 count only under such a name, or in a file without a header.
   */
  private int score(int column) {
    int rank = ColumnNames.timeRank(names.get(column));
    if (header.data().isEmpty()) {
      return rank;
    }
    boolean written = mostly(column, this::isDate);
    if (written && isExported(column)) {
      return Integer.MAX_VALUE;
    }
    if (written
        || (rank > 0
            && mostly(column, cell -> times.isTime(cell) || (rank > 1 && isSerial(cell))))) {
      return ColumnNames.isSideDate(names.get(column))
          ? SIDE_DATE
          : SIDE_DATE + 2 * rank + (written ? 2 : 1);
    }
    return rank > 1 ? NAME_ONLY : 0;
  }

  /** An export has the sensor first and the time second, whatever its other columns are called. */
  private boolean isExported(int column) {
    return column == 1
        && names.get(0).equals("sensor_id")
        && mostly(column, cell -> cell.endsWith("Z"));
  }

  private static boolean isSerial(String cell) {
    return cell.matches("[2-7]\\d{4}([.,]\\d+)?");
  }

  /**
   * Takes an hour that minutes follow, since a column "min" elsewhere is rather a minimum. Failing
   * that it prefers a column that is named as a time, and then the one that follows the date.
   */
  private List<Integer> findClocks(List<Integer> dates) {
    int hour = named(CLOCK_PARTS.get(0));
    List<Integer> parts = new ArrayList<>();
    while (hour >= 0
        && parts.size() < CLOCK_PARTS.size()
        && isClockPart(hour + parts.size(), CLOCK_PARTS.get(parts.size()))) {
      parts.add(hour + parts.size());
    }
    if (parts.size() > 1) {
      return parts;
    }
    int next = Collections.max(dates) + 1;
    return IntStream.range(0, names.size())
        .filter(column -> !dates.contains(column))
        .filter(
            column ->
                (ColumnNames.isClock(names.get(column)) && mostly(column, Labels::startsWithDigit))
                    || ((column == next || ColumnNames.timeRank(names.get(column)) > 0)
                        && mostly(column, TimeColumns::looksLikeClock)))
        .boxed()
        .max(
            Comparator.comparing((Integer column) -> !ColumnNames.isEnd(names.get(column)))
                .thenComparingInt(column -> ColumnNames.timeRank(names.get(column))))
        .map(List::of)
        .orElse(parts);
  }

  private boolean isClockPart(int column, String name) {
    return column < names.size()
        && Labels.key(names.get(column)).matches(name)
        && !Labels.key(column + 1 < names.size() ? names.get(column + 1) : "").equals("max")
        && mostly(column, cell -> cell.matches("[0-5]?\\d(\\.\\d+)?"));
  }

  private int named(String pattern) {
    return Iterables.indexOf(names, name -> Labels.key(name).matches(pattern));
  }

  /** Returns whether the test holds for a third of a column's first cells: some may be a footer. */
  private boolean mostly(int column, Predicate<String> test) {
    List<String> cells =
        header.data().stream()
            .map(row -> row.cell(column))
            .filter(cell -> !cell.isEmpty())
            .limit(30)
            .toList();
    return !cells.isEmpty() && 3 * cells.stream().filter(test).count() >= cells.size();
  }
}
