package io.cistern.ingest.columns;

import com.google.common.collect.Iterables;
import io.cistern.ingest.ImportOptions;
import io.cistern.table.FileFault;
import io.cistern.table.Grid;
import io.cistern.table.Labels;
import io.cistern.table.NumberScanner;
import io.cistern.table.TimeScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How a row differs from the plain kind, which is one reading with a column for each cell.
 *
 * @param channels the columns whose cells name the column that a row's value goes to
 * @param unit the column that states the value's unit, or -1
 * @param intervals in a row for a whole day, the start of each column's interval in seconds
 * @param zone the column that states the zone of a row's time, or -1
 * @param end the column with the end of a row's period, or -1
 */
public record RowShape(
    List<Integer> channels, int unit, Map<Integer, Integer> intervals, int zone, int end) {
  static RowShape of(Grid grid, Header header, TimeColumns time, int end, ImportOptions options)
      throws FileFault {
    List<String> names = header.names();
    List<Integer> channels = new ArrayList<>();
    for (String name : options.channelColumns()) {
      channels.add(ColumnNames.require(names, name, "[option channel-column]"));
    }
    boolean days = time.clock() < 0 && options.wide().isEmpty() && startDays(header, time, options);
    Map<Integer, Integer> intervals = days ? DayIntervals.find(names) : Map.of();
    boolean units = !channels.isEmpty() || !intervals.isEmpty() || grid.hasUnitColumn();
    int zone =
        Iterables.indexOf(
            names,
            name ->
                ColumnNames.isZone(name)
                    && options.types().keySet().stream()
                        .noneMatch(text -> Labels.same(text, name)));
    return new RowShape(
        channels, units ? Iterables.indexOf(names, ColumnNames::isUnit) : -1, intervals, zone, end);
  }

  private static boolean startDays(Header header, TimeColumns time, ImportOptions options) {
    TimeRecognizer times = new TimeRecognizer(options);
    List<String> dates =
        header.data().stream().limit(30).map(row -> time.dateText(row::cell)).toList();
    // Of times that are numbers, only those like 20260613 are whole days.
    return dates.stream()
        .allMatch(
            date ->
                times
                    .date(date)
                    .map(TimeScanner::isMidnight)
                    .orElse(!NumberScanner.isNumber(date) || date.matches("\\d{5}|\\d{8}")));
  }

  /** Returns whether a column says what the values are, and so is not stored itself. */
  boolean describes(int column) {
    return column == unit || channels.contains(column);
  }
}
