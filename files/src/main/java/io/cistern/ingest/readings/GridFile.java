package io.cistern.ingest.readings;

import com.google.common.collect.Lists;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.columns.CellParser;
import io.cistern.ingest.columns.ColumnLayout;
import io.cistern.ingest.columns.ColumnNames;
import io.cistern.ingest.columns.Header;
import io.cistern.ingest.columns.RowParser;
import io.cistern.ingest.columns.RowShape;
import io.cistern.ingest.columns.SampleMismatchException;
import io.cistern.ingest.columns.TimeColumns;
import io.cistern.ingest.stage.Clashes;
import io.cistern.ingest.stage.ColumnIds;
import io.cistern.ingest.stage.ParsedBlock;
import io.cistern.ingest.stage.SensorIds;
import io.cistern.ingest.stage.Stage;
import io.cistern.table.Cells;
import io.cistern.table.FileContent;
import io.cistern.table.FileFault;
import io.cistern.table.Grid;
import io.cistern.table.LineSyntax;
import io.cistern.table.RowReader;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Supplier;

/** Readings in rows of cells: delimited text, TOA5, a workbook, JSON or Avro. */
final class GridFile implements ReadingFile {
  private final FileContent content;
  private final Grid grid;
  private final ColumnLayout layout;
  private final ImportOptions options;
  private final Set<String> rounded = new ConcurrentSkipListSet<>();
  private List<Column> stagedColumns = List.of();

  GridFile(FileContent content, Grid grid, ColumnLayout layout, ImportOptions options) {
    this.content = content;
    this.grid = grid;
    this.layout = layout;
    this.options = options;
  }

  @Override
  public String format() {
    return (layout.header().logger().isPresent() ? "TOA5, " : "") + grid.format();
  }

  @Override
  public String timeName() {
    Header header = layout.header();
    String own = header.names().get(layout.time().date());
    boolean usable = layout.time().all().size() == 1 && !own.matches("column\\d+");
    boolean taken =
        layout.values().stream()
            .anyMatch(value -> value.column().name().equalsIgnoreCase(DEFAULT_TIME));
    return usable || taken ? own : DEFAULT_TIME;
  }

  @Override
  public Map<String, String> understanding() {
    List<String> names = layout.header().names();
    TimeColumns time = layout.time();
    RowShape shape = layout.shape();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("format", format());
    if (grid.names().isEmpty()) {
      facts.put(
          "data",
          "from line "
              + (layout.header().lastLine() + 1)
              + (layout.header().cells().isEmpty() ? ", with no header" : ""));
    }
    facts.put(
        "time",
        String.join(" and ", Lists.transform(time.all(), names::get))
            + " ("
            + layout.style().description()
            + ")"
            + (time.hasRanges() ? ", the start of each range" : "")
            + (shape.intervals().isEmpty()
                ? ""
                : ", and the starts of " + shape.intervals().size() + " intervals in the header"));
    facts.put(
        "zone",
        shape.zone() >= 0 && layout.localTimes()
            ? "in the column " + names.get(shape.zone())
            : layout
                .zone()
                .filter(zone -> layout.localTimes())
                .map(ZoneId::getId)
                .orElse("given by the times"));
    facts.put(
        "sensor",
        layout.isWide()
            ? "one for each column"
            : layout.sensorColumn() < 0
                ? layout.sensor()
                : "in the column " + names.get(layout.sensorColumn()));
    List<ColumnLayout.Value> values =
        layout.values().stream().filter(value -> !value.blank() || !layout.complete()).toList();
    boolean reshaped =
        !shape.channels().isEmpty() || shape.unit() >= 0 || !shape.intervals().isEmpty();
    facts.put(
        "columns",
        ColumnIds.describe(
            reshaped ? stagedColumns : Lists.transform(values, ColumnLayout.Value::column)));
    if (values.stream()
        .anyMatch(value -> value.mark() == ',' && value.column().type() == ColumnType.DOUBLE)) {
      facts.put("decimal mark", "comma");
    }
    return facts;
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>(layout.notes());
    List<String> blank =
        layout.values().stream()
            .filter(ColumnLayout.Value::blank)
            .map(ColumnLayout.Value::column)
            .map(Column::name)
            .toList();
    if (!blank.isEmpty() && !layout.header().data().isEmpty() && layout.complete()) {
      notes.add(
          "These columns have no values, and are not stored: " + FileFault.quoteAll(blank) + ".");
    }
    rounded.forEach(
        column ->
            notes.add(
                CellParser.roundedNote(column) + " To keep them all, pass [option text-column]."));
    return notes;
  }

  @Override
  public void parse(Stage stage) throws IOException {
    if (!layout.shape().channels().isEmpty()) {
      stage.expectChannels();
    }
    parseRows(stage);
    stagedColumns = stage.columns().all();
    Optional<Clashes.Clash> clash = Clashes.find(stage, options, ColumnNames::maySeparateRows);
    if (clash.isPresent() && layout.shape().end() >= 0 && !layout.complete()) {
      // The later row may be a total, which only a look at every row shows.
      throw new SampleMismatchException();
    }
    if (clash.isPresent()) {
      throw clash
          .get()
          .fault(
              clash.get().separators().stream()
                  .findFirst()
                  .map(column -> ColumnNames.adviceFor(column.name()))
                  .orElse(
                      "If the time or the sensor stands in another column, pass [option time-column] or [option sensor-column]; if each channel has a row, [option channel-column]. "));
    }
  }

  private void parseRows(Stage stage) throws IOException {
    List<byte[]> sensors = new ArrayList<>();
    if (layout.isWide()) {
      for (ColumnLayout.Value value : layout.values()) {
        sensors.add(SensorIds.require(value.column().name()));
      }
    }
    Supplier<RowParser> parsers =
        () ->
            new RowParser(
                layout, grid.names().isPresent(), options, sensors, stage.columns(), rounded::add);
    Optional<LineSyntax> syntax = grid.syntax();
    // In a block, lines count from its own start, so totals could not be told by theirs.
    if (syntax.isPresent() && layout.totals().isEmpty()) {
      BlockParser.parseAll(
          content,
          syntax.get(),
          options.threads(),
          stage,
          () -> inBlocks(syntax.get(), parsers.get()));
      return;
    }
    RowParser parser = parsers.get();
    ParsedBlock parsed = new ParsedBlock(Stage.PARTITIONS);
    try (RowReader rows = grid.rows()) {
      for (Cells row = new Cells(); rows.next(row); ) {
        if (row.line() > layout.header().lastLine()) {
          parser.parse(row, parsed);
          stage.addIfFull(parsed);
        }
      }
    }
    stage.add(parsed, 0);
  }

  private BlockParser inBlocks(LineSyntax syntax, RowParser parser) {
    Cells row = new Cells();
    return (text, length, first, out) -> {
      long lastTitle = first ? layout.header().lastLine() : 0;
      RowReader rows = syntax.rows(text, length);
      while (rows.next(row)) {
        if (row.line() > lastTitle) {
          parser.parse(row, out);
        }
      }
      return rows.lines();
    };
  }
}
