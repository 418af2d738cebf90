package io.cistern.table;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import io.cistern.output.ValueText;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;

/** The rows of a sheet. Dates become ISO 8601 text, and numbers keep the zeros that pad an id. */
final class WorkbookRows implements RowReader {
  private static final long DAY_MILLIS = 86_400_000;
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*+\"|[\\\\_*].|\\[(?![hms]++])[^]]*+]");

  /** What a number format shows. */
  private enum Look {
    NUMBER,
    PADDED,
    TIME,
    TIME_WITH_FRACTION
  }

  private final Stream<Row> stream;
  private final Iterator<Row> rows;
  private final LocalDateTime dayZero;
  private final Map<String, Look> looks = new HashMap<>();
  private long line;

  @SuppressWarnings("MustBeClosedChecker") // closed with this object
  WorkbookRows(Sheet sheet, boolean from1904) throws IOException {
    try {
      stream = sheet.openStream();
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
    rows = stream.iterator();
    dayZero = (from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30)).atStartOfDay();
  }

  /** The library reports damage with exceptions of many kinds. */
  static FileFault damaged(Exception failure) {
    return new FileFault("the workbook is damaged", failure);
  }

  @Override
  public boolean next(Cells row) throws IOException {
    try {
      if (!rows.hasNext()) {
        return false;
      }
      Row next = rows.next();
      line = next.getRowNum();
      row.startOwn(line);
      for (Cell cell : next) {
        if (cell != null && cell.getType() != CellType.EMPTY) {
          copy(cell, row);
        }
      }
      return true;
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  private void copy(Cell cell, Cells row) {
    int column = cell.getColumnIndex();
    if (!(cell.getValue() instanceof BigDecimal number)) {
      String text = cell.getType() == CellType.ERROR ? cell.getRawValue() : cell.getText();
      row.set(column, Objects.requireNonNullElse(text, "").strip(), Cells.Kind.TYPED);
      return;
    }
    double value = number.doubleValue();
    String format = Objects.requireNonNullElse(cell.getDataFormatString(), "");
    Integer id = cell.getDataFormatId();
    Look look = looks.computeIfAbsent(format, WorkbookRows::look);
    boolean fraction = look == Look.TIME_WITH_FRACTION;
    if ((look == Look.TIME || fraction || (id != null && isBuiltInTime(id)))
        && value >= 0
        && value < 200_000) {
      row.set(column, time(value, fraction), Cells.Kind.TYPED);
    } else if (number.scale() == 0) {
      int width = look == Look.PADDED && value >= 0 ? format.length() : 0;
      row.set(
          column,
          Strings.padStart(number.toString(), width, '0'),
          width > 0 ? Cells.Kind.TYPED : Cells.Kind.NUMBER);
    } else {
      String text = ValueText.of(value);
      row.set(
          column,
          text.endsWith(".0") ? text.substring(0, text.length() - 2) : text,
          Cells.Kind.NUMBER);
    }
  }

  private String time(double days, boolean showsFraction) {
    double seconds = days * DAY_MILLIS / 1000;
    long millis =
        !showsFraction && TimeScanner.hasDrifted(seconds)
            ? 1000 * Math.round(seconds)
            : Math.round(days * DAY_MILLIS);
    LocalDateTime time = dayZero.plus(millis, ChronoUnit.MILLIS);
    if (millis <= DAY_MILLIS) {
      return millis == DAY_MILLIS ? "24:00" : time.toLocalTime().toString();
    }
    return millis % DAY_MILLIS == 0 ? time.toLocalDate().toString() : time.toString();
  }

  /** These numbers stand for dates and times in ECMA-376, in whichever language. */
  private static boolean isBuiltInTime(int id) {
    return (id >= 14 && id <= 22)
        || (id >= 27 && id <= 36)
        || (id >= 45 && id <= 47)
        || (id >= 50 && id <= 58);
  }

  private static Look look(String format) {
    if (format.matches("00+")) {
      return Look.PADDED;
    }
    String codes = LITERALS.matcher(Ascii.toLowerCase(format)).replaceAll("");
    if (codes.matches(".*s]?[.,]0.*")) {
      return Look.TIME_WITH_FRACTION;
    }
    // A place for a digit makes it a number, whatever letters stand beside it.
    return CharMatcher.anyOf("ydhms").matchesAnyOf(codes)
            && CharMatcher.anyOf("0#?").matchesNoneOf(codes)
        ? Look.TIME
        : Look.NUMBER;
  }

  @Override
  public long lines() {
    return line;
  }

  @Override
  public void close() {
    stream.close();
  }
}
