package io.cistern.ingest.columns;

import io.cistern.ingest.ImportOptions;
import io.cistern.table.TextRow;
import io.cistern.table.TimeScanner;
import io.cistern.table.TimeStyle;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells whether a cell could be a time in any style, before the file's own style is known. */
final class TimeRecognizer {
  private static final int SHORTEST_DATE = "1/1/26".length();

  private final List<TimeScanner> dates;
  private final List<TimeScanner> numbers;

  TimeRecognizer(ImportOptions options) {
    Function<TimeStyle, TimeScanner> scanner =
        style -> new TimeScanner(style, options.precision(), options.zone());
    dates = Stream.of(TimeStyle.DMY, TimeStyle.MDY, TimeStyle.YMD).map(scanner).toList();
    numbers = Stream.of(TimeStyle.COMPACT, TimeStyle.EPOCH).map(scanner).toList();
  }

  /**
   * Returns a scanner that has read a cell as a written date or the start of a range, if one can.
   */
  Optional<TimeScanner> date(String cell) {
    if (cell.length() < SHORTEST_DATE) {
      return Optional.empty();
    }
    return Stream.of(cell, TimeRanges.start(cell, true))
        .distinct()
        .flatMap(text -> dates.stream().filter(scanner -> scanner.scan(text)))
        .findFirst();
  }

  /** Returns whether a cell is a written date, or a number that could be a time. */
  boolean isTime(String cell) {
    return date(cell).isPresent() || numbers.stream().anyMatch(scanner -> scanner.scan(cell));
  }

  boolean hasTime(TextRow row) {
    return row.cells().stream().anyMatch(this::isTime);
  }
}
