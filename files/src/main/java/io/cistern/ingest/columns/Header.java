package io.cistern.ingest.columns;

import static io.cistern.OptionName.option;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import io.cistern.container.Names;
import io.cistern.ingest.ImportOptions;
import io.cistern.table.DelimitedGrid;
import io.cistern.table.FileFault;
import io.cistern.table.Grid;
import io.cistern.table.Labels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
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
    List<TimeRecognizer.Line> data) {
  /** How many rows may stand between a header and its data. */
  private static final int SUBHEADS = 3;

  /** Finds the header among title lines, or finds that there is none. */
  static Header find(TimeRecognizer head, Grid grid, ImportOptions options) throws FileFault {
    List<TimeRecognizer.Line> lines = head.lines();
    Optional<List<String>> given = grid.names();
    if (given.isPresent()) {
      return new Header(
          distinct(given.get(), given.get().size(), options),
          List.of(),
          List.of(),
          0,
          Optional.empty(),
          lines);
    }
    int toa5 = Iterables.indexOf(lines, line -> line.cell(0).equals("TOA5"));
    if (toa5 >= 0
        && toa5 + 1 < lines.size()
        && lines.stream().limit(toa5).noneMatch(line -> line.filled() > 2)) {
      TimeRecognizer.Line logger = lines.get(toa5);
      return below(
          head, toa5 + 1, grid, options, Optional.of(logger.cell(1) + "_" + logger.cell(7)));
    }
    int at = named(head, options).orElseGet(() -> aboveData(head));
    return below(head, at, grid, options, Optional.empty());
  }

  String unit(int column) {
    return column < units.size() && !units.get(column).isEmpty()
        ? units.get(column)
        : ColumnNames.unit(names.get(column));
  }

  /** Returns the fullest row that names a time above cells that are times. */
  private static Optional<Integer> named(TimeRecognizer head, ImportOptions options) {
    List<TimeRecognizer.Line> lines = head.lines();
    Optional<Integer> best = Optional.empty();
    long bestScore = 0;
    int timeColumn = 0;
    int width = usualWidth(lines);
    for (int at = 0; at < lines.size(); at++) {
      TimeRecognizer.Line line = lines.get(at);
      if (best.isPresent()
          && lines.get(best.get()).cells().size() >= width
          && head.isTime(line.cell(timeColumn))) {
        break;
      }
      if (line.filled() < 2
          || line.cells().stream().limit(20).anyMatch(cell -> head.date(cell).isPresent())) {
        continue;
      }
      List<TimeRecognizer.Line> next =
          lines.subList(at + 1, Math.min(lines.size(), at + 2 + SUBHEADS));
      for (int column = 0; column < Math.min(line.cells().size(), 1000); column++) {
        String name = line.cell(column);
        boolean asked =
            options.timeColumns().stream()
                .anyMatch(wanted -> Ints.tryParse(wanted) == null && Labels.same(name, wanted));
        int rank =
            asked
                ? 4
                : name.isEmpty() || Character.isDigit(name.charAt(0))
                    ? 0
                    : ColumnNames.timeRank(name);
        int cell = column;
        long score = line.filled() * 8 + rank;
        if (rank > 0
            && score > bestScore
            && ((next.isEmpty() && best.isEmpty() && !hasTime(head, lines.get(Math.max(0, at - 1))))
                || next.stream()
                    .anyMatch(
                        row ->
                            head.isTime(row.cell(cell))
                                || (rank > 1 && TimeRecognizer.isNumber(row.cell(cell)))))) {
          best = Optional.of(at);
          bestScore = score;
          timeColumn = column;
        }
      }
    }
    return best;
  }

  /** Returns the row above the first row of data if that is a header, else -1 less the first. */
  private static int aboveData(TimeRecognizer head) {
    List<TimeRecognizer.Line> lines = head.lines();
    List<TimeRecognizer.Line> timed =
        lines.stream().filter(line -> line.filled() > 1 && hasTime(head, line)).toList();
    if (timed.isEmpty()) {
      TimeRecognizer.Line fullest =
          Collections.max(lines, Comparator.comparingLong(TimeRecognizer.Line::filled));
      return fullest.cells().stream().allMatch(TimeRecognizer::isNumber)
          ? -1
          : lines.indexOf(fullest);
    }
    TimeRecognizer.Line usual = timed.get(timed.size() / 2);
    int column = Iterables.indexOf(usual.cells(), head::isTime);
    int first =
        lines.indexOf(
            timed.stream()
                .filter(line -> head.isTime(line.cell(column)))
                .findFirst()
                .orElseThrow());
    int at = first;
    while (at > 0 && first - at <= SUBHEADS && mayBeHeader(lines.get(at - 1), usual, column)) {
      at--;
      if (!isUnits(lines.get(at), column)) {
        break;
      }
    }
    return at < first ? at : -1 - first;
  }

  private static boolean mayBeHeader(
      TimeRecognizer.Line line, TimeRecognizer.Line data, int timeColumn) {
    return 2 * line.cells().size() > data.cells().size()
        && !startsWithDigit(line.cell(timeColumn))
        && !(line.cell(0).startsWith("#") && line.cells().size() != data.cells().size());
  }

  private static boolean isUnits(TimeRecognizer.Line line, int timeColumn) {
    return line.cell(timeColumn).isEmpty() || line.cell(timeColumn).matches("[-\\[(].*");
  }

  private static boolean hasTime(TimeRecognizer head, TimeRecognizer.Line line) {
    return line.cells().stream().anyMatch(head::isTime);
  }

  static boolean startsWithDigit(String cell) {
    return !cell.isEmpty() && Character.isDigit(cell.charAt(0));
  }

  private static Header below(
      TimeRecognizer head, int at, Grid grid, ImportOptions options, Optional<String> logger)
      throws FileFault {
    List<TimeRecognizer.Line> lines = head.lines();
    int first = at < 0 ? -1 - at : at + 1;
    while (at >= 0
        && first < lines.size()
        && first - at <= SUBHEADS
        && isSubhead(head, first, logger.isPresent())) {
      first++;
    }
    if (first == lines.size() && logger.isEmpty()) {
      first = at + 1;
    }
    List<TimeRecognizer.Line> data = lines.subList(first, lines.size());
    List<String> cells = at < 0 ? List.of() : lines.get(at).cells();
    List<String> names = new ArrayList<>(cells);
    if (!names.isEmpty()) {
      names.set(0, names.get(0).replaceFirst("^#+\\s*", ""));
    }
    int width = usualWidth(data);
    if (grid instanceof DelimitedGrid text
        && text.delimiter() == ' '
        && !names.isEmpty()
        && !data.isEmpty()) {
      alignSpaced(names, data.get(0), width);
    }
    List<String> units =
        at < 0 || first == at + 1
            ? List.of()
            : lines.get(at + 1).cells().stream()
                .map(unit -> unit.replaceAll("^[\\[(](.*)[\\])]$|^-$", "$1"))
                .toList();
    long lastLine = first == 0 ? 0 : lines.get(first - 1).number();
    boolean ownWidth = at < 0 || !(grid instanceof DelimitedGrid);
    int count =
        ownWidth
            ? Math.max(
                names.size(),
                data.stream()
                    .mapToInt(line -> at < 0 ? width : line.cells().size())
                    .max()
                    .orElse(0))
            : names.size();
    return new Header(distinct(names, count, options), units, cells, lastLine, logger, data);
  }

  /**
   * Rows of units and of processing, and rules, have neither a time nor a number. Nor do they share
   * a cell with the data, as a faulty first row does.
   */
  private static boolean isSubhead(TimeRecognizer head, int at, boolean toa5) {
    TimeRecognizer.Line line = head.lines().get(at);
    if (toa5) {
      return line.cells().stream().limit(2).noneMatch(Header::startsWithDigit)
          && !hasTime(head, line);
    }
    List<TimeRecognizer.Line> data =
        head.lines().stream().skip(at + 1L).filter(row -> hasTime(head, row)).limit(20).toList();
    return IntStream.range(0, line.cells().size())
        .filter(column -> !line.cell(column).matches("-*"))
        .noneMatch(
            column -> {
              String cell = line.cell(column);
              return head.date(cell).isPresent()
                  || cell.matches("\\d+[-/.]\\d+[-/.].*")
                  || TimeRecognizer.isNumber(cell)
                  || data.stream().anyMatch(row -> row.cell(column).equals(cell));
            });
  }

  private static int usualWidth(List<TimeRecognizer.Line> data) {
    int[] widths = data.stream().mapToInt(line -> line.cells().size()).sorted().toArray();
    return widths.length == 0 ? 0 : widths[widths.length * 9 / 10];
  }

  /**
   * Between spaces, a comment sign is a cell of its own, and one name covers a date and its time.
   */
  private static void alignSpaced(List<String> names, TimeRecognizer.Line row, int width) {
    if (names.get(0).isEmpty()) {
      names.remove(0);
    }
    int clock = Iterables.indexOf(row.cells(), TimeColumns::looksLikeClock);
    if (width == names.size() + 1 && clock > 0 && clock <= names.size()) {
      names.add(clock, "");
    }
  }

  private static List<String> distinct(List<String> given, int count, ImportOptions options)
      throws FileFault {
    List<String> chosen = options.columnNames();
    if (!chosen.isEmpty() && chosen.size() != count) {
      throw new FileFault(
          "it has " + count + " columns, but " + option("columns") + " names " + chosen.size());
    }
    List<String> names = new ArrayList<>();
    Map<String, Integer> seen = new HashMap<>();
    for (int i = 0; i < count; i++) {
      String own = !chosen.isEmpty() ? chosen.get(i) : i < given.size() ? given.get(i) : "";
      String name = Labels.clean(CharMatcher.javaIsoControl().collapseFrom(own, ' '));
      if (Labels.isGarbled(name)) {
        throw new FileFault("the column name " + Labels.garbled(name));
      }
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
