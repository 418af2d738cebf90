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
  private final int date;
  private final int clock;
  private final byte[] onlySensor;
  private final List<byte[]> wideSensors;
  private final CellParser[] cells;
  private final TimeScanner time;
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
    this.date = layout.time().date();
    this.clock = layout.time().clock();
    this.frame = new TableFrame(new TextRow(0, layout.header().cells()), date);
    this.onlySensor = layout.sensor().getBytes(UTF_8);
    this.wideSensors = wideSensors;
    this.cells =
        layout.values().stream()
            .map(
                value ->
                    new CellParser(
                        value,
                        ids.idOf(
                            options.wide().map(value.column()::withName).orElse(value.column())),
                        layout,
                        rounded))
            .toArray(CellParser[]::new);
    this.time = new TimeScanner(layout.style(), options.precision(), options.zone());
    this.otherOrders =
        Stream.of(TimeStyle.values())
            .filter(style -> style.isOrder() && style != layout.style() && !layout.complete())
            .map(style -> new TimeScanner(style, options.precision(), options.zone()))
            .toList();
    this.utc = new UtcResolver(layout.zone());
  }

  public void parse(Cells row, ParsedBlock out) throws FileFault {
    boolean timed =
        time.scan(row.bytes(), row.start(date), row.end(date))
            && (clock < 0 || time.scanClock(row.bytes(), row.start(clock), row.end(clock)));
    if (!timed && row.fault() == null) {
      parseUntimed(row, out);
      return;
    }
    subheadsLeft = 0;
    out.countRow();
    String fault = row.fault() != null || row.size() != width ? shapeFault(row) : null;
    fault = fault != null ? fault : utc.place(time);
    if (fault == null && wideSensors.isEmpty()) {
      fault = parseLong(row, out);
    } else if (fault == null) {
      parseWide(row, out);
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

  private @Nullable String parseLong(Cells row, ParsedBlock out) {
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
  private void parseWide(Cells row, ParsedBlock out) {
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
    String written = row.text(date) + (clock < 0 ? "" : " " + row.text(clock));
    if (otherOrders.stream().anyMatch(other -> other.scan(row.text(date)))
        && !time.scan(row.text(date))) {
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
