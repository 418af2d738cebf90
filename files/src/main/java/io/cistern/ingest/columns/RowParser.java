package io.cistern.ingest.columns;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.stage.ColumnIds;
import io.cistern.ingest.stage.ParsedBlock;
import io.cistern.ingest.stage.SensorIds;
import io.cistern.ingest.stage.UtcResolver;
import io.cistern.table.Cells;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import io.cistern.table.NumberScanner;
import io.cistern.table.TableFrame;
import io.cistern.table.TextRow;
import io.cistern.table.TimeScanner;
import io.cistern.table.TimeStyle;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a grid into readings, by its {@link ColumnLayout}. Use it from one thread. */
public final class RowParser {
  private final ColumnLayout layout;
  private final TableFrame frame;
  private final boolean keyed;
  private final int width;
  private final boolean hasTotals;
  private final boolean days;
  private final byte[] onlySensor;
  private final List<byte[]> wideSensors;
  private final RowReadings readings;
  private final RowTime time;
  private final List<TimeScanner> otherOrders;
  private final UtcResolver utc;
  private int subheadsLeft;

  /**
   * Creates a parser.
   *
   * @param keyed whether rows name their own cells, so that a new column may turn up in any
   * @param rounded takes the name of a column in which digits are lost
   */
  public RowParser(
      ColumnLayout layout,
      boolean keyed,
      ImportOptions options,
      List<byte[]> wideSensors,
      ColumnIds ids,
      Consumer<String> rounded) {
    this.layout = layout;
    this.keyed = keyed;
    this.width = layout.header().names().size();
    this.hasTotals = !layout.totals().isEmpty();
    this.days = !layout.shape().intervals().isEmpty();
    this.frame = new TableFrame(new TextRow(0, layout.header().cells()), layout.time().date());
    this.onlySensor = layout.sensor().getBytes(UTF_8);
    this.wideSensors = wideSensors;
    this.readings = new RowReadings(layout, options, ids, rounded);
    this.time = new RowTime(layout, options);
    this.otherOrders =
        Stream.of(TimeStyle.values())
            .filter(style -> style.isOrder() && style != layout.style() && !layout.complete())
            .map(style -> new TimeScanner(style, options.precision(), options.zone()))
            .toList();
    this.utc = time.placed();
  }

  public void parse(Cells row, ParsedBlock out) throws FileFault {
    if (!time.scan(row) && row.fault() == null) {
      parseUntimed(row, out);
      return;
    }
    subheadsLeft = 0;
    if (hasTotals && layout.totals().contains(row.line())) {
      return;
    }
    String fault = row.fault() != null || row.size() != width ? shapeFault(row) : null;
    List<RowReadings.Reading> inRow = fault == null ? readings.of(row) : List.of();
    if (inRow.isEmpty()) {
      out.countRow();
      out.reject(row.line(), fault == null ? "it names no channel" : fault, row.source(), false);
    }
    for (int i = 0; i < inRow.size(); i++) {
      parse(row, inRow.get(i), out);
    }
  }

  /** In a row for a whole day, each interval that has a value counts as a row of its own. */
  private void parse(Cells row, RowReadings.Reading reading, ParsedBlock out) throws FileFault {
    if (days && reading.cells[0].isMissing(row)) {
      return;
    }
    out.countRow();
    String fault = time.place(row, reading.later);
    if (fault == null && wideSensors.isEmpty()) {
      fault = parseLong(row, reading.cells, out);
    } else if (fault == null) {
      parseWide(row, reading.cells, out);
    }
    if (fault != null) {
      out.reject(row.line(), fault, row.source(), false);
    }
  }

  private @Nullable String shapeFault(Cells row) {
    if (row.fault() != null) {
      return row.fault();
    }
    if (row.width() > width && keyed && !layout.complete()) {
      throw new SampleMismatchException();
    }
    return row.width() > width || (row.size() < width && !layout.ragged())
        ? "it has "
            + Math.min(row.size(), Math.max(width, row.width()))
            + " cells, but the file has "
            + width
            + " columns"
        : null;
  }

  private @Nullable String parseLong(Cells row, CellParser[] cells, ParsedBlock out) {
    int sensor = layout.sensorColumn();
    if (sensor < 0) {
      out.begin(onlySensor, 0, onlySensor.length, utc, row.line());
    } else if (SensorIds.isPlain(row.bytes(), row.start(sensor), row.end(sensor))) {
      out.begin(row.bytes(), row.start(sensor), row.end(sensor), utc, row.line());
    } else {
      String id = Labels.clean(row.plainText(sensor));
      String fault = SensorIds.fault(id);
      if (fault != null) {
        return fault;
      }
      byte[] bytes = id.getBytes(UTF_8);
      out.begin(bytes, 0, bytes.length, utc, row.line());
    }
    for (CellParser cell : cells) {
      if (cell.parse(row, out) == CellParser.Outcome.BAD) {
        out.abandon();
        return cell.fault(row);
      }
    }
    out.end();
    return null;
  }

  /** A bad cell costs only its own sensor's reading. */
  private void parseWide(Cells row, CellParser[] cells, ParsedBlock out) {
    for (int i = 0; i < cells.length; i++) {
      byte[] sensor = wideSensors.get(i);
      out.begin(sensor, 0, sensor.length, utc, row.line());
      CellParser.Outcome outcome = cells[i].parse(row, out);
      if (outcome == CellParser.Outcome.VALUE) {
        out.end();
        continue;
      }
      out.abandon();
      if (outcome == CellParser.Outcome.BAD) {
        out.reject(
            row.line(), cells[i].fault(row), Ascii.truncate(row.source(), 500, "..."), false);
      }
    }
  }

  /**
   * Passes over empty rows, comments and the headers of files that were joined; rejects the rest.
   */
  private void parseUntimed(Cells row, ParsedBlock out) throws FileFault {
    if (row.width() == 0) {
      return;
    }
    TextRow text = TextRow.of(row);
    String written = layout.time().written(row::text);
    String date = layout.time().dateText(row::text);
    if (otherOrders.stream().anyMatch(other -> other.scan(date)) && !time.isDate(date)) {
      throw new SampleMismatchException();
    }
    boolean wordsOnly =
        !Labels.startsWithDigit(written)
            && (text.cells().stream().anyMatch(Labels::isTotal)
                || layout.values().stream()
                    .noneMatch(value -> NumberScanner.isNumber(row.text(value.cell()))));
    TableFrame.Role role =
        keyed
            ? TableFrame.Role.DATA
            : frame.roleOf(text, wordsOnly, "at " + FileFault.quote(row.source()));
    boolean footer = role == TableFrame.Role.FOOTER && wordsOnly;
    if (role == TableFrame.Role.REPEATED_HEADER) {
      subheadsLeft = layout.header().units().isEmpty() ? 0 : 2;
    } else if (footer && subheadsLeft > 0) {
      subheadsLeft--;
    } else if (keyed
        || !(role == TableFrame.Role.NOTHING || text.cell(0).matches("(?s)#.*|TOA5"))) {
      out.countRow();
      String cause =
          written.isBlank()
              ? "it has no time"
              : FileFault.quote(written)
                  + " is not a time like the file's others ("
                  + layout.style().description()
                  + ")";
      out.reject(row.line(), cause, row.source(), footer);
    }
  }
}
