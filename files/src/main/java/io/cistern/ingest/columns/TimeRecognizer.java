package io.cistern.ingest.columns;

import io.cistern.ingest.ImportOptions;
import io.cistern.table.Cells;
import io.cistern.table.FileFault;
import io.cistern.table.FileLimits;
import io.cistern.table.Grid;
import io.cistern.table.Labels;
import io.cistern.table.NumberScanner;
import io.cistern.table.RowReader;
import io.cistern.table.TimeScanner;
import io.cistern.table.TimeStyle;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The first rows of a file that are not empty, as text. */
final class TimeRecognizer {
  private static final int ROWS = 300;
  private static final int BYTES = FileLimits.ROW_BYTES;

  /** A row without its empty cells at the end. */
  record Line(long number, List<String> cells) {
    String cell(int index) {
      return index < cells.size() ? cells.get(index) : "";
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
  }

  private final List<Line> lines = new ArrayList<>();
  private final List<TimeScanner> dates;
  private final List<TimeScanner> numbers;

  TimeRecognizer(Grid grid, ImportOptions options) throws IOException {
    Function<TimeStyle, TimeScanner> scanner =
        style -> new TimeScanner(style, options.precision(), options.zone());
    dates = Stream.of(TimeStyle.DMY, TimeStyle.MDY, TimeStyle.YMD).map(scanner).toList();
    numbers = Stream.of(TimeStyle.COMPACT, TimeStyle.EPOCH).map(scanner).toList();
    String fault = null;
    try (RowReader rows = grid.rows()) {
      Cells row = new Cells();
      for (long size = 0;
          lines.size() < ROWS && (size < BYTES || lines.size() < 8) && rows.next(row); ) {
        if (row.fault() != null) {
          fault = fault == null ? "line " + row.line() + " is refused: " + row.fault() : fault;
        } else if (row.width() > 0) {
          List<String> cells =
              row.texts().subList(0, row.width()).stream().map(Labels::clean).toList();
          lines.add(new Line(row.line(), cells));
          size += cells.stream().mapToLong(cell -> cell.length() + 1L).sum();
        }
      }
    }
    if (lines.isEmpty() && (fault != null || grid.names().isEmpty())) {
      throw new FileFault(fault == null ? "it is empty" : fault);
    }
  }

  List<Line> lines() {
    return lines;
  }

  /** Returns a scanner that has read a cell as a written date, if one can. */
  Optional<TimeScanner> date(String cell) {
    return cell.length() < 6
        ? Optional.empty()
        : dates.stream().filter(scanner -> scanner.scan(cell)).findFirst();
  }

  /** Returns whether a cell is a written date, or a number that could be a time. */
  boolean isTime(String cell) {
    return date(cell).isPresent() || numbers.stream().anyMatch(scanner -> scanner.scan(cell));
  }

  static boolean isNumber(String cell) {
    byte[] text = cell.getBytes(StandardCharsets.UTF_8);
    NumberScanner scanner = new NumberScanner();
    return scanner.scan(text, 0, text.length, '.') || scanner.scan(text, 0, text.length, ',');
  }
}
