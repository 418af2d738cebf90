package io.cistern.ingest.columns;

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
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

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
    boolean semicolons = grid instanceof DelimitedGrid text && text.delimiter() == ';';
    this.marks = new DecimalMarks(options.decimalMark(), semicolons, times);
  }

  public ColumnLayout layout() throws IOException {
    List<TextRow> sample = TextRow.sample(grid);
    TimeRecognizer recognizer = new TimeRecognizer(options);
    Header header = Header.of(sample, grid, recognizer, options);
    if (header.names().isEmpty() && header.data().isEmpty()) {
      throw new FileFault("it is empty");
    }
    TimeColumns time = TimeColumns.find(recognizer, header, options);
    SensorChoice sensors = SensorChoice.of(header, time, options);
    boolean complete = read(header, time, sensors);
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
    List<ColumnLayout.Value> values = values(header, time, sensors);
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
        ragged,
        complete,
        notes);
  }

  /** An offset in the header wins over the option, which may be only the site's default zone. */
  private Optional<ZoneId> zoneOf(Header header, TimeColumns time) {
    Optional<ZoneId> stated =
        IntStream.of(time.date(), time.clock())
            .filter(column -> column >= 0)
            .mapToObj(
                column -> ColumnNames.zone(header.names().get(column) + ", " + header.unit(column)))
            .flatMap(Optional::stream)
            .findFirst();
    if (localTimes
        && stated.isPresent()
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
        TimeScanner read =
            times.see(row.bytes(), row.start(time.date()), row.end(time.date()), row.line());
        if (read == null) {
          continue;
        }
        localTimes |= read.isLocal();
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

  private List<ColumnLayout.Value> values(Header header, TimeColumns time, SensorChoice sensors)
      throws FileFault {
    List<String> names = header.names();
    Map<Integer, ColumnType> chosen = new HashMap<>();
    for (Map.Entry<String, ColumnType> type : options.types().entrySet()) {
      String option =
          type.getValue() == ColumnType.STRING ? "[option text-column]" : "[option number-column]";
      chosen.put(ColumnNames.require(names, type.getKey(), option), type.getValue());
    }
    Set<String> storedAsText = sensors.textColumns(header, destination);
    List<ColumnLayout.Value> values = new ArrayList<>();
    for (int cell = 0; cell < names.size(); cell++) {
      if (!time.has(cell) && cell != sensors.column()) {
        boolean text = storedAsText.contains(Names.fold(names.get(cell)));
        values.add(
            value(
                header,
                cell,
                Optional.ofNullable(chosen.getOrDefault(cell, text ? ColumnType.STRING : null))));
      }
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
    ColumnType type = chosen.orElse(evidence.type(measure));
    if (type == ColumnType.STRING && chosen.isEmpty() && evidence.resemblesNumbers()) {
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
