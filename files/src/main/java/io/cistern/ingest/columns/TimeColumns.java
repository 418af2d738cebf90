package io.cistern.ingest.columns;

import io.cistern.ingest.ImportOptions;
import io.cistern.table.Cells;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import io.cistern.table.TimeScanner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Where a row's time stands.
 *
 * @param clock the column of the time of day, or -1 if the date's column has it
 */
public record TimeColumns(int date, int clock) {
  private static final Pattern CLOCK = Pattern.compile("\\d\\d?:\\d\\d.{0,30}");

  static TimeColumns find(TimeRecognizer times, Header header, ImportOptions options)
      throws FileFault {
    List<String> given = options.timeColumns();
    List<String> names = header.names();
    int date =
        given.isEmpty()
            ? findDate(times, header)
            : ColumnNames.require(names, given.get(0), "[option time-column]");
    if (given.size() > 1) {
      return new TimeColumns(
          date, ColumnNames.require(names, given.get(1), "[option time-column]"));
    }
    if (!given.isEmpty()
        && !header.data().isEmpty()
        && mostly(header, date, TimeColumns::looksLikeClock)) {
      return new TimeColumns(findDate(times, header), date);
    }
    boolean datesOnly =
        mostly(header, date, cell -> times.date(cell).isPresent() || cell.matches("\\d{5}|\\d{8}"))
            && header.data().stream()
                .allMatch(
                    row -> times.date(row.cell(date)).map(TimeScanner::isMidnight).orElse(true));
    return new TimeColumns(date, datesOnly ? findClock(header, date) : -1);
  }

  static boolean looksLikeClock(String cell) {
    return CLOCK.matcher(cell).matches();
  }

  /** Returns a cell's kind. Where a row's time has no quotes, those around a cell mean text. */
  Cells.Kind kindOf(Cells row, int cell) {
    return row.isQuoted(cell) && !row.isQuoted(date) ? Cells.Kind.TEXT : row.kind(cell);
  }

  boolean has(int column) {
    return column == date || column == clock;
  }

  /**
   * Scores each column by how surely its name means a time, and then prefers written dates to
   * numbers. Numbers like 1773360000 count only under such a name, or in a file without a header.
   */
  private static int findDate(TimeRecognizer times, Header header) throws FileFault {
    List<String> names = header.names();
    int best = -1;
    int bestScore = 0;
    List<String> unnamed = new ArrayList<>();
    for (int column = 0; column < names.size(); column++) {
      int rank = ColumnNames.timeRank(names.get(column));
      int score = 0;
      if (header.data().isEmpty()) {
        score = rank;
      } else if (mostly(header, column, cell -> times.date(cell).isPresent())) {
        score = isExported(header, column) ? Integer.MAX_VALUE : 2 * rank + 2;
      } else if (rank > 0
          && mostly(header, column, cell -> times.isTime(cell) || (rank > 1 && isSerial(cell)))) {
        score = 2 * rank + 1;
      } else if (header.cells().isEmpty() && mostly(header, column, times::isTime)) {
        unnamed.add(names.get(column));
      } else if (rank > 1) {
        score = 1;
      }
      if (score > bestScore) {
        best = column;
        bestScore = score;
      }
    }
    if (best >= 0 || unnamed.size() == 1) {
      return best >= 0 ? best : names.indexOf(unnamed.get(0));
    }
    throw new FileFault(
        unnamed.isEmpty()
            ? "it has no time column among "
                + FileFault.quoteAll(names)
                + ": name it with [option time-column]"
            : "any of "
                + FileFault.quoteAll(unnamed)
                + " could be the time: name it with [option time-column]");
  }

  /** An export has the sensor first and the time second, whatever its other columns are called. */
  private static boolean isExported(Header header, int column) {
    return column == 1
        && header.names().get(0).equals("sensor_id")
        && mostly(header, column, cell -> cell.endsWith("Z"));
  }

  private static boolean isSerial(String cell) {
    return cell.matches("[2-7]\\d{4}([.,]\\d+)?");
  }

  /** Prefers a column that is named as a time, and then the one that follows the date. */
  private static int findClock(Header header, int date) {
    List<String> names = header.names();
    return IntStream.range(0, names.size())
        .filter(column -> column != date)
        .filter(
            column ->
                (ColumnNames.isClock(names.get(column))
                        && mostly(header, column, Labels::startsWithDigit))
                    || ((column == date + 1 || ColumnNames.timeRank(names.get(column)) > 0)
                        && mostly(header, column, TimeColumns::looksLikeClock)))
        .boxed()
        .max(Comparator.comparingInt(column -> ColumnNames.timeRank(names.get(column))))
        .orElse(-1);
  }

  /** Returns whether the test holds for a third of a column's first cells: some may be a footer. */
  private static boolean mostly(Header header, int column, Predicate<String> test) {
    List<String> cells =
        header.data().stream()
            .map(row -> row.cell(column))
            .filter(cell -> !cell.isEmpty())
            .limit(30)
            .toList();
    return !cells.isEmpty() && 3 * cells.stream().filter(test).count() >= cells.size();
  }
}
