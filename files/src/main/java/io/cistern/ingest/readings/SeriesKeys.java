package io.cistern.ingest.readings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.ingest.stage.ColumnIds;
import io.cistern.ingest.stage.FieldColumns;
import io.cistern.ingest.stage.SensorIds;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Turns the measurement and tags of line protocol into a sensor. If a tag names the sensor, the
 * other tags become text columns. Use it from one thread.
 */
final class SeriesKeys {
  static final String SENSOR_TAG = "sensor";
  private static final int CACHED = 50_000;
  private static final int[] NO_TAGS = {};
  private static final Pattern ESCAPE = Pattern.compile("\\\\([,= ])");

  /**
   * A sensor's id, and its tags by column id.
   *
   * @param family the measurement, or {@link FieldColumns#WHOLE_SERIES} if that is in the sensor's
   *     id
   */
  record Series(byte[] sensor, String family, int[] tagIds, List<byte[]> tagValues) {}

  /** A series as its key gives it, before its tags have column ids. */
  private record Parsed(Series untagged, List<Column> tags) {}

  /**
   * Keys that were parsed, for parsers that name sensors alike. A fleet sends the same ones in
   * every request. Thread-safe.
   */
  static final class Memory {
    private static final int MOST_KEYS = 200_000;
    private static final int MOST_BYTES = 16 << 20;

    /** What a tag takes in memory counts as this many bytes of a key. */
    private static final int TAG_BYTES = 64;

    private final Map<ByteBuffer, Parsed> parsed = new ConcurrentHashMap<>();
    private int bytes;

    private synchronized void add(byte[] key, Parsed series) {
      if (parsed.size() >= MOST_KEYS || bytes >= MOST_BYTES) {
        parsed.clear();
        bytes = 0;
      }
      parsed.put(ByteBuffer.wrap(key), series);
      bytes += key.length + TAG_BYTES * series.tags().size();
    }
  }

  private final ColumnIds ids;
  private final String sensorTag;
  private final UnaryOperator<String> rename;
  private final Memory memory;
  private final Map<ByteBuffer, Series> tagged = new HashMap<>();

  SeriesKeys(ColumnIds ids, String sensorTag, UnaryOperator<String> rename) {
    this(ids, sensorTag, rename, new Memory());
  }

  SeriesKeys(ColumnIds ids, String sensorTag, UnaryOperator<String> rename, Memory memory) {
    this.ids = ids;
    this.sensorTag = sensorTag;
    this.rename = rename;
    this.memory = memory;
  }

  /**
   * Returns the series that a span of text names.
   *
   * @throws CisternException if it is malformed
   */
  Series find(ByteBuffer span) {
    Series series = tagged.isEmpty() ? null : tagged.get(span);
    if (series != null) {
      return series;
    }
    Parsed parsed = memory.parsed.get(span);
    if (parsed == null) {
      byte[] key = copy(span);
      parsed = parse(key);
      memory.add(key, parsed);
    }
    series = parsed.untagged();
    if (!parsed.tags().isEmpty()) {
      int[] tagIds = parsed.tags().stream().mapToInt(ids::idOf).toArray();
      series = new Series(series.sensor(), series.family(), tagIds, series.tagValues());
      if (tagged.size() == CACHED) {
        tagged.clear();
      }
      tagged.put(ByteBuffer.wrap(copy(span)), series);
    }
    return series;
  }

  private static byte[] copy(ByteBuffer span) {
    byte[] key = new byte[span.remaining()];
    span.get(span.position(), key);
    return key;
  }

  private Parsed parse(byte[] key) {
    int end = LineParser.find(key, 0, key.length, ',', ',');
    String measurement = text(key, 0, end);
    Map<String, String> tags = new TreeMap<>();
    while (end < key.length) {
      int start = end + 1;
      end = LineParser.find(key, start, key.length, ',', ',');
      int equals = LineParser.find(key, start, end, '=', '=');
      if (equals == start || equals >= end - 1) {
        throw new CisternException(
            "the tag " + FileFault.quote(text(key, start, end)) + " is not like name=value");
      }
      if (tags.put(text(key, start, equals), text(key, equals + 1, end)) != null) {
        throw new CisternException(
            "it has the tag " + FileFault.quote(text(key, start, equals)) + " twice");
      }
    }
    if (measurement.isEmpty()) {
      throw new CisternException("it has no measurement");
    }
    String sensor = tags.remove(sensorTag);
    // Shared by all its series, a measurement is quick to compare for each field.
    String family = sensor == null ? FieldColumns.WHOLE_SERIES : measurement.intern();
    if (sensor == null) {
      StringJoiner name = new StringJoiner(",").add(escape(measurement));
      tags.forEach((tag, value) -> name.add(escape(tag) + "=" + escape(value)));
      sensor = name.toString();
      // a\=b=c and a=b\=c give one name, as do %23 and %2523.
      boolean ambiguous =
          sensor.contains("%25") || tags.keySet().stream().anyMatch(tag -> tag.contains("="));
      String spelling =
          ambiguous ? measurement + Maps.transformValues(tags, value -> "'" + value + "'") : sensor;
      tags.clear();
      if (ambiguous) {
        tags.put(sensorTag, spelling);
      }
    }
    String clean = Labels.clean(sensor);
    if (!clean.equals(sensor)) {
      // Ids that differ only in padding share a container. As a tag, the difference is kept.
      tags.putIfAbsent(sensorTag, sensor);
    }
    String id = rename.apply(clean);
    String fault = SensorIds.fault(id);
    if (fault != null) {
      throw new CisternException(fault);
    }
    List<byte[]> values = tags.values().stream().map(value -> value.getBytes(UTF_8)).toList();
    return new Parsed(
        new Series(id.getBytes(UTF_8), family, NO_TAGS, values),
        tags.keySet().stream()
            .map(tag -> Column.of(tag, ColumnType.STRING).withFamily(FieldColumns.TAG))
            .toList());
  }

  /**
   * Escapes commas, so that different series get different names, and #, which no name may have.
   */
  private static String escape(String part) {
    return part.replace("%23", "%2523").replace("#", "%23").replace(",", "\\,");
  }

  /** Returns a name without its escapes. */
  static String text(byte[] bytes, int from, int to) {
    String text = decode(bytes, from, to);
    return text.indexOf('\\') < 0 ? text : ESCAPE.matcher(text).replaceAll("$1");
  }

  /** Returns UTF-8 as text. The body of a request comes here unchecked. */
  static String decode(byte[] bytes, int from, int to) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from)).toString();
    } catch (CharacterCodingException e) {
      throw new CisternException(
          FileFault.quote(new String(bytes, from, to - from, UTF_8)) + " is not UTF-8", e);
    }
  }
}
