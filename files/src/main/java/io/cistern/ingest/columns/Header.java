package io.cistern.ingest.columns;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import io.cistern.container.Names;
import io.cistern.ingest.ImportOptions;
import io.cistern.table.DelimitedGrid;
import io.cistern.table.FileFault;
import io.cistern.table.Grid;
import io.cistern.table.Labels;
import io.cistern.table.TextRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What stands above a file's data.
 *
 * @param names a distinct name for each column: the file's own, or else like {@code column2}
 * @param units a unit for each of the first columns, or empty text
 * @param cells the header row as the file has it; empty if it has none
 * @param lastLine the last line that is not data
 * @param logger the station and table of a TOA5 file
 * @param data the first rows of data
 */
public record Header(
    List<String> names,
    List<String> units,
    List<String> cells,
    long lastLine,
    Optional<String> logger,
    List<TextRow> data) {
  /** Returns the header of a file, given its first rows. */
  static Header of(List<TextRow> sample, Grid grid, TimeRecognizer times, ImportOptions options)
      throws FileFault {
    Optional<List<String>> given = grid.names();
    if (given.isPresent()) {
      List<String> names = distinct(given.get(), given.get().size(), options);
      return new Header(names, List.of(), List.of(), 0, Optional.empty(), sample);
    }
    HeaderSearch.Parts parts = new HeaderSearch(sample, times, options.timeColumns()).split();
    List<String> cells = parts.header().map(TextRow::cells).orElse(List.of());
    List<String> names = new ArrayList<>(cells);
    int count = HeaderSearch.usualWidth(parts.data());
    if (!names.isEmpty()) {
      names.set(0, names.get(0).replaceFirst("^#+\\s*", ""));
      if (grid instanceof DelimitedGrid text
          && text.delimiter() == ' '
          && !parts.data().isEmpty()) {
        alignSpaced(names, parts.data().get(0), count);
      }
      if (grid instanceof DelimitedGrid
          && count == names.size() + 1
          && hasRowNames(names, parts.data(), times)) {
        names.add(0, "");
      }
      // In text a cell beyond the header is a stray delimiter, but in a sheet it is a column.
      count =
          grid instanceof DelimitedGrid
              ? names.size()
              : parts.data().stream()
                  .mapToInt(row -> row.cells().size())
                  .reduce(names.size(), Math::max);
    }
    List<String> units =
        parts.subheads().stream()
            .limit(1)
            .flatMap(row -> row.cells().stream())
            .map(unit -> unit.replaceAll("^[\\[(](.*)[\\])]$|^-$", "$1"))
            // In the USGS's RDB files this row has widths and types, such as 14n.
            .map(
                unit ->
                    grid instanceof DelimitedGrid text
                            && text.delimiter() == '\t'
                            && unit.matches("\\d+[sdn]")
                        ? ""
                        : unit)
            .toList();
    return new Header(
        distinct(names, count, options),
        units,
        cells,
        parts.lastLine(),
        parts.logger(),
        parts.data());
  }

  /** Returns a column's unit: from the row of units, or else from a name like "Flow (L/s)". */
  String unit(int column) {
    return column < units.size() && !units.get(column).isEmpty()
        ? units.get(column)
        : ColumnNames.unit(names.get(column));
  }

  /**
   * Lines up the header of a file that is split at spaces. In "# time flow" the sign is no column,
   * and above "2026-03-13 08:00 5" the name "time" covers two.
   */
  private static void alignSpaced(List<String> names, TextRow row, int width) {
    if (names.get(0).isEmpty()) {
      names.remove(0);
    }
    int clock = Iterables.indexOf(row.cells(), TimeColumns::looksLikeClock);
    if (width == names.size() + 1 && clock > 0 && clock <= names.size()) {
      names.add(clock, "");
    }
  }

  /** R writes each row's number before its cells, and nothing above those in the header. */
  private static boolean hasRowNames(List<String> names, List<TextRow> data, TimeRecognizer times) {
    int time = Iterables.indexOf(names, name -> ColumnNames.timeRank(name) > 0);
    boolean counted =
        IntStream.range(0, data.size())
            .allMatch(row -> data.get(row).cell(0).equals(Integer.toString(row + 1)));
    return time >= 0
        && (time == 0 || (counted && data.size() > 2))
        && data.stream()
            .allMatch(row -> row.cell(0).matches("\\d+") && !times.isTime(row.cell(time)))
        && times.isTime(data.get(0).cell(time + 1));
  }

  private static List<String> distinct(List<String> given, int count, ImportOptions options)
      throws FileFault {
    List<String> chosen = options.columnNames();
    if (!chosen.isEmpty() && chosen.size() != count) {
      throw new FileFault(
          "it has " + count + " columns, but [option columns] names " + chosen.size());
    }
    List<String> names = new ArrayList<>();
    Map<String, Integer> seen = new HashMap<>();
    for (int i = 0; i < count; i++) {
      String own = !chosen.isEmpty() ? chosen.get(i) : i < given.size() ? given.get(i) : "";
      String name = Labels.clean(CharMatcher.javaIsoControl().collapseFrom(own, ' '));

      if (name.length() > Names.MAX_LENGTH - 10) {
        throw new FileFault("the column name " + FileFault.quote(name) + " is too long");
      }
      String base = name.isEmpty() ? "column" + (i + 1) : name;
      int uses = seen.merge(Names.fold(base), 1, Integer::sum);
      names.add(uses == 1 ? base : base + " (" + uses + ")");
    }
    return names;
  }
}
