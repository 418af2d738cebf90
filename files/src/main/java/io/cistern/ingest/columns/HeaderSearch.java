package io.cistern.ingest.columns;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import io.cistern.table.Labels;
import io.cistern.table.NumberScanner;
import io.cistern.table.TableFrame;
import io.cistern.table.TextRow;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds where the header and the data stand among the first rows of a file of readings. */
final class HeaderSearch implements TableFrame.KeyRule {
  /** How many rows, such as one of units, may stand between a header and its data. */
  private static final int SUBHEADS = 3;

  private static final int RANK_OF_USERS_CHOICE = 4;

  /**
   * The parts of a file's first rows.
   *
   * @param subheads the rows between the header and the data; the first has the units
   * @param lastLine the last line that is not data
   * @param logger the station and table of a TOA5 file
   */
  record Parts(
      Optional<TextRow> header,
      List<TextRow> subheads,
      long lastLine,
      List<TextRow> data,
      Optional<String> logger) {}

  private final List<TextRow> rows;
  private final TimeRecognizer times;
  private final List<String> timeColumns;
  private final int width;

  HeaderSearch(List<TextRow> rows, TimeRecognizer times, List<String> timeColumns) {
    this.rows = rows;
    this.times = times;
    this.timeColumns = timeColumns;
    this.width = usualWidth(rows);
  }

  /** Takes a TOA5 header, or else a row that names the time, or else the row above the data. */
  Parts split() {
    int toa5 = Iterables.indexOf(rows, row -> row.cell(0).equals("TOA5"));
    if (toa5 >= 0
        && toa5 + 1 < rows.size()
        && rows.stream().limit(toa5).noneMatch(row -> row.filled() > 2)) {
      return withHeader(
          toa5 + 1, Optional.of(rows.get(toa5).cell(1) + "_" + rows.get(toa5).cell(7)));
    }
    return TableFrame.find(rows, this)
        .map(frame -> withHeader(rows.indexOf(frame.header()), Optional.empty()))
        .orElseGet(this::splitAtFirstTime);
  }

  /** A name counts only in a row without dates, and only if times stand below it. */
  @Override
  public int rank(int at, int column) {
    TextRow row = rows.get(at);
    int rank = rankOfName(row.cell(column));
    if (rank == 0
        || row.filled() < 2
        || row.cells().stream().limit(20).anyMatch(cell -> times.date(cell).isPresent())) {
      return 0;
    }
    if (at == rows.size() - 1) {
      // A file with a header and no data, unless this is the footer of one without a header.
      return times.hasTime(rows.get(Math.max(0, at - 1))) ? 0 : rank;
    }
    boolean timesBelow =
        rows.stream()
            .skip(at + 1L)
            .limit(SUBHEADS + 1)
            .map(below -> below.cell(column))
            .anyMatch(cell -> times.isTime(cell) || (rank > 1 && NumberScanner.isNumber(cell)));
    return timesBelow ? rank : 0;
  }

  private int rankOfName(String name) {
    if (timeColumns.stream()
        .anyMatch(wanted -> Ints.tryParse(wanted) == null && Labels.same(name, wanted))) {
      return RANK_OF_USERS_CHOICE;
    }
    if (name.isEmpty() || Labels.startsWithDigit(name)) {
      return 0;
    }
    return Math.max(ColumnNames.timeRank(name), ColumnNames.isPeriod(name) ? 1 : 0);
  }

  /** A narrow table above the readings, such as the dates of a report, does not end the search. */
  @Override
  public boolean endsSearch(TableFrame best, TextRow row) {
    return best.header().cells().size() >= width && times.isTime(row.cell(best.keyColumn()));
  }

  /** Finds the first row of data, and looks above it, past rows of units, for a header. */
  private Parts splitAtFirstTime() {
    List<TextRow> timed =
        rows.stream().filter(row -> row.filled() > 1 && times.hasTime(row)).toList();
    if (timed.isEmpty()) {
      TextRow fullest = Collections.max(rows, Comparator.comparingLong(TextRow::filled));
      return fullest.cells().stream().allMatch(NumberScanner::isNumber)
          ? withoutHeader(0)
          : withHeader(rows.indexOf(fullest), Optional.empty());
    }
    TextRow usual = timed.get(timed.size() / 2);
    int column = Iterables.indexOf(usual.cells(), times::isTime);
    int first = rows.indexOf(Iterables.find(timed, row -> times.isTime(row.cell(column))));
    int at = first;
    while (at > 0 && first - at <= SUBHEADS && mayBeHeader(rows.get(at - 1), usual, column)) {
      at--;
      if (!isUnit(rows.get(at).cell(column))) {
        break;
      }
    }
    return at < first ? withHeader(at, Optional.empty()) : withoutHeader(first);
  }

  private static boolean mayBeHeader(TextRow row, TextRow data, int timeColumn) {
    boolean comment = row.cell(0).startsWith("#") && row.cells().size() != data.cells().size();
    return 2 * row.cells().size() > data.cells().size()
        && !Labels.startsWithDigit(row.cell(timeColumn))
        && !comment;
  }

  private static boolean isUnit(String cell) {
    return cell.isEmpty() || cell.matches("[-\\[(].*");
  }

  private Parts withoutHeader(int first) {
    long lastLine = first == 0 ? 0 : rows.get(first - 1).line();
    return new Parts(
        Optional.empty(), List.of(), lastLine, rows.subList(first, rows.size()), Optional.empty());
  }

  private Parts withHeader(int at, Optional<String> logger) {
    int first = at + 1;
    while (first < rows.size()
        && first - at <= SUBHEADS
        && (logger.isPresent() ? isToa5Subhead(rows.get(first)) : isSubhead(first))) {
      first++;
    }
    // With no data below them, the rows are more likely faulty data than units.
    if (first == rows.size() && logger.isEmpty()) {
      first = at + 1;
    }
    return new Parts(
        Optional.of(rows.get(at)),
        rows.subList(at + 1, first),
        rows.get(first - 1).line(),
        rows.subList(first, rows.size()),
        logger);
  }

  private boolean isToa5Subhead(TextRow row) {
    return row.cells().stream().limit(2).noneMatch(Labels::startsWithDigit) && !times.hasTime(row);
  }

  /**
   * A row of units or dashes has neither a date nor a number. Nor does it share a cell with the
   * data, as a faulty first reading shares its sensor.
   */
  private boolean isSubhead(int at) {
    TextRow row = rows.get(at);
    List<TextRow> data = rows.stream().skip(at + 1L).filter(times::hasTime).limit(20).toList();
    return IntStream.range(0, row.cells().size())
        .filter(column -> !row.cell(column).matches("-*"))
        .noneMatch(
            column -> {
              String cell = row.cell(column);
              return times.date(cell).isPresent()
                  || cell.matches("\\d+[-/.]\\d+[-/.].*")
                  || NumberScanner.isNumber(cell)
                  || data.stream().anyMatch(below -> below.cell(column).equals(cell));
            });
  }

  /** Returns the width that nine rows in ten stay within. */
  static int usualWidth(List<TextRow> rows) {
    int[] widths = rows.stream().mapToInt(row -> row.cells().size()).sorted().toArray();
    return widths.length == 0 ? 0 : widths[widths.length * 9 / 10];
  }
}
