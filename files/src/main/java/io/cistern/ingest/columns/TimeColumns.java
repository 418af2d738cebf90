package io.cistern.ingest.columns;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.cistern.table.Cells;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where a row's time stands, and how its cells are put together. */
public final class TimeColumns {
  private static final Pattern CLOCK = Pattern.compile("\\d\\d?:\\d\\d.{0,30}");

  private final List<Integer> dates;
  private final List<Integer> clocks;
  private final boolean ranges;
  private final int clockDigits;
  private final int date;
  private final int clock;

  /**
   * Describes a time.
   *
   * @param dates the date's column, or those of the year, month and day
   * @param clocks none, the column of the time of day, or those of the hour, minute and second
   * @param ranges whether cells give a period, whose start is the time
   * @param clockDigits 4 or 6 if the time of day is a number like 15 for 00:15, and otherwise 0
   */
  TimeColumns(List<Integer> dates, List<Integer> clocks, boolean ranges, int clockDigits) {
    this.dates = dates;
    this.clocks = clocks;
    this.ranges = ranges;
    this.clockDigits = clockDigits;
    this.date = dates.get(0);
    this.clock = clocks.isEmpty() ? -1 : clocks.get(0);
  }

  TimeColumns withClockDigits(int digits) {
    return new TimeColumns(dates, clocks, ranges, digits);
  }

  static boolean looksLikeClock(String cell) {
    return CLOCK.matcher(cell).matches();
  }

  /** Returns the date's first column. */
  public int date() {
    return date;
  }

  /** Returns the first column of the time of day, or -1 if it has none of its own. */
  int clock() {
    return clock;
  }

  int clockDigits() {
    return clockDigits;
  }

  public List<Integer> all() {
    return Stream.concat(dates.stream(), clocks.stream()).toList();
  }

  public boolean hasRanges() {
    return ranges;
  }

  /** Returns whether the time of day has one column, where a bare number may be an hour or not. */
  boolean hasOneClock() {
    return clocks.size() == 1;
  }

  /** Returns whether cells can be scanned as they stand, without {@link #dateText}. */
  boolean isPlain() {
    return dates.size() == 1 && clocks.size() <= 1 && !ranges && clockDigits == 0;
  }

  /** Returns a row's date, with the time of day if the same cell has it. */
  String dateText(IntFunction<String> row) {
    String first = row.apply(date);
    if (dates.size() == 1) {
      return ranges && clock < 0 ? TimeRanges.start(first, true) : first;
    }
    return dates.stream().map(row::apply).collect(Collectors.joining("-"));
  }

  String clockText(IntFunction<String> row) {
    if (clocks.size() > 1) {
      return clocks.stream()
          .map(row::apply)
          .map(part -> padded(part, 2))
          .collect(Collectors.joining(":"));
    }
    String text = row.apply(clock);
    return padded(ranges ? TimeRanges.start(text, true) : text, clockDigits);
  }

  private static String padded(String cell, int digits) {
    return cell.isEmpty() || !CharMatcher.inRange('0', '9').matchesAllOf(cell)
        ? cell
        : Strings.padStart(cell, digits, '0');
  }

  /** Returns the names and units of the columns, which may state a zone. */
  String titles(Header header) {
    return all().stream()
        .map(column -> header.names().get(column) + ", " + header.unit(column))
        .collect(Collectors.joining(", "));
  }

  /** Returns a row's time as it is written, for a message or a comparison. */
  String written(IntFunction<String> row) {
    return all().stream().map(row::apply).collect(Collectors.joining(" "));
  }

  /** Returns a cell's kind. Where a row's time has no quotes, those around a cell mean text. */
  Cells.Kind kindOf(Cells row, int cell) {
    return row.isQuoted(cell) && !row.isQuoted(date) ? Cells.Kind.TEXT : row.kind(cell);
  }

  boolean has(int column) {
    return column == date
        || column == clock
        || (!isPlain() && (dates.contains(column) || clocks.contains(column)));
  }
}
