package io.cistern.ingest.columns;

import com.google.common.collect.Lists;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Names;
import io.cistern.container.Schema;
import io.cistern.ingest.Destination;
import io.cistern.ingest.ImportOptions;
import io.cistern.table.Cells;
import io.cistern.table.DelimitedGrid;
import io.cistern.table.FileFault;
import io.cistern.table.FileLimits;
import io.cistern.table.Grid;
import io.cistern.table.RowReader;
import io.cistern.table.TextRow;
import io.cistern.table.TimeEvidence;
import io.cistern.table.TimeScanner;
import io.cistern.table.TimeStyle;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Works out the {@link ColumnLayout} of a grid from its rows. It reads the first ones, and goes on
 * for as long as they leave a doubt; if {@code thorough}, it reads all.
 */
public final class LayoutDetector {
  private static final int ROUND_ROWS = 1000;

  private final Grid grid;
  private final ImportOptions options;
  private final Destination destination;
  private final boolean thorough;
  private final DecimalMarks marks;
  private final TimeEvidence times;
  private final List<String> notes = new ArrayList<>();
  private final ClockNumbers clocks = new ClockNumbers();

  private long rows;
  private long shortRows;
  private boolean localTimes;

  public LayoutDetector(
      Grid grid, ImportOptions options, Destination destination, boolean thorough) {
    this.grid = grid;
    this.options = options;
    this.destination = destination;
    this.thorough = thorough;
    this.times = new TimeEvidence(options.dateOrder(), options.precision(), options.zone());
    Optional<Character> delimiter =
        grid instanceof DelimitedGrid text ? Optional.of(text.delimiter()) : Optional.empty();
    this.marks = new DecimalMarks(options.decimalMark(), delimiter, times);
  }

  public ColumnLayout layout() throws IOException {
    List<TextRow> sample = TextRow.sample(grid);
    TimeRecognizer recognizer = new TimeRecognizer(options);
    Header header = Header.of(sample, grid, recognizer, options);
    if (header.names().isEmpty() && header.data().isEmpty()) {
      throw new FileFault("it is empty");
    }
    TimeSearch search = new TimeSearch(recognizer, header);
    TimeColumns time = search.find(options.timeColumns());
    RowShape shape = RowShape.of(grid, header, time, search.findEnd(time), options);
    SensorChoice sensors = SensorChoice.of(header, time, options);
    if (shape.channels().contains(sensors.column())
        || shape.channels().stream().anyMatch(time::has)) {
      throw new FileFault("[option channel-column] names the column of the sensor or of the time");
    }
    boolean complete = read(header, time, sensors);
    if (time.hasOneClock()) {
      time = time.withClockDigits(clocks.digits(header.names().get(time.clock())));
    }
    // Keys of JSON objects go on appearing as rows are read.
    header = grid.names().isPresent() ? Header.of(sample, grid, recognizer, options) : header;
    if (rows == 0 && !header.data().isEmpty()) {
      TextRow line = header.data().get(0);
      throw new FileFault(
          "%s in the column %s, on line %d, is not a time, and nor is any other: name the right column with [option time-column], or the unit of numbers with [option precision]"
              .formatted(
                  FileFault.quote(line.cell(time.date())),
                  FileFault.quote(header.names().get(time.date())),
                  line.line()));
    }
    TimeStyle style = times.style();
    List<ColumnLayout.Value> values = values(header, time, sensors, shape);
    Set<Long> totalLines =
        complete && shape.end() >= 0 ? findTotals(header, time, sensors, shape, style) : Set.of();
    boolean ragged = !(grid instanceof DelimitedGrid) || (shortRows > 1 && shortRows * 10 > rows);
    notes.addAll(grid.notes());
    if (!header.units().isEmpty() && header.logger().isEmpty()) {
      notes.add(
          "What stands between the header and line "
              + (header.lastLine() + 1)
              + " was taken for units.");
    }
    return new ColumnLayout(
        header,
        time,
        style,
        zoneOf(header, time),
        localTimes,
        sensors.column(),
        sensors.only(),
        values,
        shape,
        totalLines,
        ragged,
        complete,
        notes);
  }

  /** An offset in the header wins over the option, which may be only the site's default zone. */
  private Optional<ZoneId> zoneOf(Header header, TimeColumns time) throws FileFault {

    Optional<ZoneId> stated =
        localTimes ? ColumnNames.zone(time.titles(header), options.zone()) : Optional.empty();
    if (stated.isPresent()
        && options.zone().filter(zone -> !zone.normalized().equals(stated.get())).isPresent()) {
      notes.add(
          "Its header gives the offset %s, which was used in place of %s. If the header is wrong, replace it with [option columns]."
              .formatted(stated.get(), options.zone().get()));
    }
    return stated.or(options::zone);
  }

  /** Reads rows until nothing is in doubt, and returns whether that was all of them. */
  private boolean read(Header header, TimeColumns time, SensorChoice sensors) throws IOException {
    try (RowReader all = grid.rows()) {
      Cells row = new Cells();
      int width = grid.names().isPresent() ? FileLimits.COLUMNS : header.names().size();
      while (all.next(row)) {
        if (row.line() <= header.lastLine() || row.fault() != null || row.width() > width) {
          continue;
        }
        byte[] date = time.dateText(row::text).getBytes(StandardCharsets.UTF_8);
        TimeScanner read = times.see(date, 0, date.length, row.line());
        if (read == null) {
          continue;
        }
        localTimes |= read.isLocal();
        if (time.hasOneClock()) {
          clocks.see(row, time.clock());
        }
        shortRows += row.size() < width ? 1 : 0;
        for (int cell = 0; cell < Math.min(row.size(), width); cell++) {
          if (!time.has(cell) && cell != sensors.column()) {
            marks
                .column(cell)
                .see(row.bytes(), row.start(cell), row.end(cell), time.kindOf(row, cell));
          }
        }
        if (++rows % ROUND_ROWS == 0 && !thorough && !times.isOpen() && !marks.isOpen()) {
          return false;
        }
      }
    }
    return true;
  }

  /** Reads the rows again, now that their times can be read, for the lines of {@link TotalRows}. */
  private Set<Long> findTotals(
      Header header, TimeColumns time, SensorChoice sensors, RowShape shape, TimeStyle style)
      throws IOException {
    TimeScanner start = new TimeScanner(style, options.precision(), options.zone());
    TimeScanner end = new TimeScanner(style, options.precision(), options.zone());
    TotalRows totals = new TotalRows();
    List<Integer> keys =
        Stream.concat(Stream.of(sensors.column()), shape.channels().stream())
            .filter(cell -> cell >= 0)
            .toList();
    try (RowReader all = grid.rows()) {
      Cells row = new Cells();
      while (time.clock() < 0 && all.next(row)) {
        if (row.line() > header.lastLine()
            && start.scan(time.dateText(row::text))
            && end.scan(row.text(shape.end()))) {
          totals.see(
              keys.stream().map(row::text).toList(), row.line(), start.seconds(), end.seconds());
        }
      }
    }
    Set<Long> lines = totals.lines();
    if (!lines.isEmpty()) {
      notes.add(
          "Rows whose period covers all their sensor's others were passed over as totals: %d, from line %d."
              .formatted(lines.size(), lines.iterator().next()));
    }
    return lines;
  }

  private List<ColumnLayout.Value> values(
      Header header, TimeColumns time, SensorChoice sensors, RowShape shape) throws FileFault {
    List<String> names = header.names();
    Map<Integer, ColumnType> chosen = new HashMap<>();
    for (Map.Entry<String, ColumnType> type : options.types().entrySet()) {
      String option =
          type.getValue() == ColumnType.STRING ? "[option text-column]" : "[option number-column]";
      chosen.put(ColumnNames.require(names, type.getKey(), option), type.getValue());
    }
    shape.intervals().keySet().forEach(cell -> chosen.put(cell, ColumnType.DOUBLE));
    Set<String> storedAsText = sensors.textColumns(header, destination);
    List<ColumnLayout.Value> values = new ArrayList<>();
    for (int cell = 0; cell < names.size(); cell++) {
      if (!time.has(cell) && cell != sensors.column() && !shape.describes(cell)) {
        boolean text = storedAsText.contains(Names.fold(names.get(cell)));
        if (text && isMeantAsNumbers(names.get(cell), cell, chosen)) {
          notes.add(
              "The column "
                  + FileFault.quote(names.get(cell))
                  + " stays text in the containers that have it as text. To get numbers, drop those and import their files again.");
        }
        values.add(
            value(
                header,
                cell,
                Optional.ofNullable(chosen.getOrDefault(cell, text ? ColumnType.STRING : null))));
      }
    }
    if (!shape.intervals().isEmpty()) {
      dropDailyFigures(values, shape);
    }
    if (values.size() >= Schema.MAX_COLUMNS && options.wide().isEmpty()) {
      throw new FileFault(
          "it has "
              + names.size()
              + " columns, and the limit is "
              + Schema.MAX_COLUMNS
              + ": pass [option wide] if each is a sensor");
    }
    if (values.isEmpty()) {
      throw new FileFault("it has no column of values, only " + FileFault.quoteAll(names));
    }
    return values;
  }

  private boolean isMeantAsNumbers(String name, int cell, Map<Integer, ColumnType> chosen) {
    return chosen.containsKey(cell)
        ? chosen.get(cell) == ColumnType.DOUBLE
        : ColumnNames.isMeasure(name) && marks.column(cell).isNumbers();
  }

  /**
   * A day's total or peak is no value of its intervals. An id or a remark goes with each of them.
   */
  private void dropDailyFigures(List<ColumnLayout.Value> values, RowShape shape) {
    List<ColumnLayout.Value> daily =
        values.stream()
            .filter(
                value ->
                    !shape.intervals().containsKey(value.cell())
                        && !value.blank()
                        && value.column().type().isNumeric()
                        && !ColumnNames.maySeparateRows(value.column())
                        && !ColumnNames.isRemark(value.column().name()))
            .toList();
    if (values.removeAll(daily)) {
      notes.add(
          "These figures for whole days are not stored: "
              + FileFault.quoteAll(Lists.transform(daily, value -> value.column().name()))
              + ".");
    }
  }

  private ColumnLayout.Value value(Header header, int cell, Optional<ColumnType> chosen)
      throws FileFault {
    String name = header.names().get(cell);
    Optional<Column> declared = grid.declared(cell);
    if (declared.isPresent()) {
      return new ColumnLayout.Value(
          cell, declared.get().withName(name), true, '.', true, false, true);
    }
    ColumnEvidence evidence = marks.column(cell);
    boolean measure =
        chosen.isPresent() || options.wide().isPresent() || ColumnNames.isMeasure(name);
    boolean mixedFlag =
        !measure && evidence.isMixed() && CellParser.isFlag(name, evidence.hasFlags());
    ColumnType type = chosen.orElse(mixedFlag ? ColumnType.STRING : evidence.type(measure));
    if (type == ColumnType.STRING
        && chosen.isEmpty()
        && !mixedFlag
        && evidence.resemblesNumbers()) {
      notes.add(
          "The column "
              + FileFault.quote(name)
              + " is kept as text. To read it as numbers, pass [option number-column].");
    }
    char mark = type == ColumnType.DOUBLE ? marks.require(cell, name) : '.';
    Column column = Column.of(name, type).withUnit(header.unit(cell));
    return new ColumnLayout.Value(
        cell,
        column,
        false,
        mark,
        marks.isKnown(cell),
        evidence.isBlank() && chosen.isEmpty(),
        measure);
  }
}
