package io.cistern.ingest.readings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.ingest.stage.ColumnIds;
import io.cistern.ingest.stage.ParsedBlock;
import io.cistern.ingest.stage.UtcResolver;
import io.cistern.table.FileFault;
import io.cistern.table.FileLimits;
import io.cistern.table.LineSyntax;
import io.cistern.table.NumberScanner;
import io.cistern.table.TimeScanner;
import io.cistern.table.TimeStyle;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses InfluxDB line protocol: {@code measurement,tag=a field=1.5,count=2i 1568756160}. */
final class LineParser implements BlockParser {
  private static final Set<String> TRUE = Set.of("t", "T", "true", "True", "TRUE");
  private static final Set<String> FALSE = Set.of("f", "F", "false", "False", "FALSE");
  private static final Pattern STRING_ESCAPE = Pattern.compile("\\\\([\"\\\\])");

  /** A field's name, its column for each type, and the family and number of its last point. */
  private static final class Field {
    final String name;
    final Map<ColumnType, Integer> ids = new EnumMap<>(ColumnType.class);
    String family = "";
    long point;

    /** How it was spelt last, and the field that came next. Lines repeat their order of fields. */
    byte[] spelling = {};

    @Nullable Field next;

    Field(String name) {
      this.name = name;
    }
  }

  private final ColumnIds ids;
  private final SeriesKeys keys;
  private final Optional<Instant> now;
  private final Consumer<String> rounded;
  private final Map<ByteBuffer, Field> fields = new HashMap<>();
  private final NumberScanner number = new NumberScanner();
  private final TimeScanner time;
  private final UtcResolver utc = new UtcResolver(Optional.empty());
  private byte[] text = {};
  private ByteBuffer span = ByteBuffer.wrap(text);
  private long points;
  private Field last = new Field("");

  /**
   * Creates a parser.
   *
   * @param now the time of lines that have none; if empty, they are rejected
   * @param rounded takes the name of a field in which digits are lost
   */
  LineParser(
      ColumnIds ids,
      SeriesKeys keys,
      Optional<TimeUnit> precision,
      Optional<Instant> now,
      Consumer<String> rounded) {
    this.ids = ids;
    this.keys = keys;
    this.now = now;
    this.rounded = rounded;
    this.time = new TimeScanner(TimeStyle.EPOCH, precision, Optional.empty());
  }

  @Override
  public long parse(byte[] block, int length, boolean first, ParsedBlock out) {
    return parse(block, length, new StagedLines(keys, out));
  }

  /** Parses whole lines, which count from 1, and returns how many it went through. */
  long parse(byte[] block, int length, LineSink out) {
    text = block;
    span = ByteBuffer.wrap(block);
    long line = 0;
    for (int position = 0; position < length; ) {
      int from = position;
      int lineEnd = LineSyntax.lineEnd(text, from, length);
      position = LineSyntax.afterBreak(text, lineEnd, length);
      line++;
      while (from < lineEnd && (text[from] == ' ' || text[from] == '\t')) {
        from++;
      }
      int to = withoutPadding(from, lineEnd);
      if (from == to
          || text[from] == '#'
          || (text[from] == 'C' && string(from, to).startsWith("CREATE DATABASE "))) {
        continue;
      }
      if (!out.nextLine()) {
        break;
      }
      String fault = tryPoint(from, to, line, out);
      // A line that ends within quoted text is never a point, so only a bad line can go on.
      int end = fault == null ? to : QuotedBreaks.pointEnd(text, from, length);
      long firstLine = line;
      if (end > lineEnd) {
        while (position <= end && position < length) {
          position =
              LineSyntax.afterBreak(text, LineSyntax.lineEnd(text, position, length), length);
          line++;
        }
        to = withoutPadding(from, end);
        fault = tryPoint(from, to, firstLine, out);
      }
      if (fault != null) {
        out.reject(firstLine, fault, string(from, Math.min(to, from + FileLimits.ROW_BYTES)));
      }
    }
    return line;
  }

  private int withoutPadding(int from, int to) {
    int end = to;
    while (end > from && (text[end - 1] == ' ' || text[end - 1] == '\t')) {
      end--;
    }
    return end;
  }

  /** Adds a point, or returns why it cannot. */
  private @Nullable String tryPoint(int from, int to, long line, LineSink out) {
    try {
      parsePoint(from, to, line, out);
      return null;
    } catch (CisternException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private void parsePoint(int from, int to, long line, LineSink out) {
    if (to - from > FileLimits.ROW_BYTES) {
      throw new CisternException(LineSyntax.TOO_LONG);
    }
    int keyEnd = find(text, from, to, ' ', ' ');
    if (keyEnd == to) {
      throw new CisternException("it has no fields");
    }
    SeriesKeys.Series series = out.series(span.limit(keyEnd).position(from));
    int at = keyEnd;
    while (text[at] == ' ') {
      at++;
    }
    int fieldsEnd = placeTime(at, to);
    out.begin(series, utc, line);
    try {
      points++;
      at = parseField(at, fieldsEnd, series, out);
      while (at < fieldsEnd) {
        at = parseField(at + 1, fieldsEnd, series, out);
      }
    } catch (CisternException e) {
      out.abandon();
      throw e;
    }
    out.end(series);
  }

  /** Places the time at the end of a line, and returns where the fields end. */
  private int placeTime(int from, int to) {
    int start = to;
    while (start > from
        && ((text[start - 1] >= '0' && text[start - 1] <= '9') || text[start - 1] == '-')) {
      start--;
    }
    int end = start;
    while (end > from && text[end - 1] == ' ') {
      end--;
    }
    String fault;
    if (end == start) {
      Instant given =
          now.orElseThrow(
              () -> new CisternException("it does not end with a time in whole digits"));
      fault = utc.place(given.getEpochSecond(), given.getNano());
      end = to;
    } else if (time.scan(text, start, to)) {
      fault = utc.place(time.seconds(), time.nanos());
    } else {
      fault =
          FileFault.quote(string(start, to)) + " is not a time, or needs its precision to be given";
    }
    if (fault != null) {
      throw new CisternException(fault);
    }
    return end;
  }

  /** Adds one field, and returns the position of the comma after it, or the end. */
  private int parseField(int from, int to, SeriesKeys.Series series, LineSink out) {
    int equals = find(text, from, to, '=', ',');
    if (equals == from || equals >= to - 1 || text[equals] != '=') {
      throw new CisternException(
          "the field "
              + FileFault.quote(string(from, Math.min(to, equals + 1)))
              + " is not like name=value");
    }
    Field field = field(from, equals);
    if (!field.family.equals(series.family())) {
      field.family = series.family();
      field.ids.clear();
    }
    int start = equals + 1;
    if (text[start] != '"') {
      int end = find(text, start, to, ',', ',');
      parseScalar(field, start, end, out);
      return end;
    }
    int close = find(text, start + 1, to, '"', '"');
    if (close == to || (close + 1 < to && text[close + 1] != ',')) {
      throw new CisternException(
          "the text of the field " + FileFault.quote(field.name) + " does not end with a quote");
    }
    int id = idOf(field, ColumnType.STRING);
    String value = SeriesKeys.decode(text, start + 1, close);

    out.addText(
        id, value.indexOf('\\') < 0 ? value : STRING_ESCAPE.matcher(value).replaceAll("$1"));
    return close + 1;
  }

  private void parseScalar(Field field, int from, int to, LineSink out) {
    if (number.scan(text, from, to, '.')
        && !number.isGrouped()
        && Double.isFinite(number.value())) {
      if (number.isRounded()) {
        rounded.accept(field.name);
      }
      out.addNumber(idOf(field, ColumnType.DOUBLE), number);
      return;
    }
    String value = string(from, to);
    boolean whole = value.endsWith("i") || (value.endsWith("u") && !value.startsWith("-"));
    Long count = whole ? Longs.tryParse(value.substring(0, value.length() - 1)) : null;
    if (count != null) {
      out.addWord(idOf(field, ColumnType.LONG), count);
    } else if (TRUE.contains(value) || FALSE.contains(value)) {
      out.addWord(idOf(field, ColumnType.BOOLEAN), TRUE.contains(value) ? 1 : 0);
    } else {
      throw new CisternException(
          FileFault.quote(value)
              + " in the field "
              + FileFault.quote(field.name)
              + " is not a number, a 64-bit integer, a boolean or quoted text");
    }
  }

  private Field field(int from, int to) {
    Field field = last.next;
    if (field == null || !Arrays.equals(field.spelling, 0, field.spelling.length, text, from, to)) {
      field = findField(from, to);
      last.next = field;
    }
    last = field;
    if (field.point == points) {
      throw new CisternException("it has the field " + FileFault.quote(field.name) + " twice");
    }
    field.point = points;
    return field;
  }

  private Field findField(int from, int to) {
    Field field = fields.get(span.limit(to).position(from));
    if (field == null) {
      if (find(text, from, to, ' ', ' ') < to) {
        throw new CisternException(
            "the field " + FileFault.quote(string(from, to)) + " has a space without a backslash");
      }
      String name = SeriesKeys.text(text, from, to);
      // A name can be spelt with and without escapes, and is one field either way.
      field =
          fields.computeIfAbsent(
              ByteBuffer.wrap(("=" + name).getBytes(UTF_8)), key -> new Field(name));
      if (fields.size() > 2 * ColumnIds.LIMIT) {
        fields.values().forEach(forgotten -> forgotten.next = null);
        fields.clear();
      }
      field.spelling = Arrays.copyOfRange(text, from, to);
      fields.put(ByteBuffer.wrap(field.spelling), field);
    }
    return field;
  }

  private int idOf(Field field, ColumnType type) {
    Integer id = field.ids.get(type);
    if (id == null) {
      id = ids.idOf(Column.of(field.name, type).withFamily(field.family));
      field.ids.put(type, id);
    }
    return id;
  }

  private String string(int from, int to) {
    return new String(text, from, to - from, UTF_8);
  }

  /** Returns the position of the first of two signs that no backslash escapes, or {@code to}. */
  static int find(byte[] text, int from, int to, char one, char other) {
    int at = from;
    while (at < to && text[at] != one && text[at] != other) {
      at += text[at] == '\\' ? 2 : 1;
    }
    return Math.min(at, to);
  }
}
