package io.cistern.ingest.stage;

import com.google.common.collect.Collections2;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Column;
import io.cistern.table.ByteSearch;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Unpacks the rows of a {@link ParsedBlock}'s partitions into a buffer for each sensor. */
public final class SensorGrouper {
  /** About how many words of memory a sensor costs on its way to the store, rows apart. */
  private static final int SENSOR_WORDS = 200;

  /**
   * A sensor, and the one that came after it last time: a file sorted by time repeats its order.
   */
  private static final class Seen {
    final SensorRows rows;
    private final byte[] padded;
    private final int length;
    @Nullable Seen next;

    Seen(byte[] id, SensorRows rows) {
      this.rows = rows;
      this.padded = Arrays.copyOf(id, Math.max(id.length, Long.BYTES));
      this.length = id.length;
    }

    boolean is(byte[] text, int from, int otherLength) {
      return length == otherLength && ByteSearch.same(padded, 0, text, from, length);
    }
  }

  private final List<Column> columns;
  private final Optional<ZoneId> zone;
  private final Map<ByteBuffer, Seen> sensors = new LinkedHashMap<>();
  private @Nullable SensorRows newest;
  private @Nullable Seen last;
  private long words;
  private int expectedRows;
  private long expectedSensors;

  public SensorGrouper(List<Column> columns, Optional<ZoneId> zone) {
    this.columns = columns;
    this.zone = zone;
  }

  /** Makes room for so many rows in each new sensor, until that room takes up so many words. */
  void expect(int rows, long budget) {
    expectedRows = rows;
    expectedSensors = rows == 0 ? 0 : budget / RowBuffer.RESERVED_WORDS / rows;
  }

  /** Returns the median of the sensors' rows. */
  int usualRows() {
    int[] sizes = sensors().stream().mapToInt(SensorRows::size).sorted().toArray();
    return sizes.length == 0 ? 0 : sizes[sizes.length / 2];
  }

  /** Returns the sensors in the order of their first rows. */
  public Collection<SensorRows> sensors() {
    return Collections2.transform(sensors.values(), seen -> seen.rows);
  }

  /** Returns about how many 8-byte words have been gathered since {@link #resetWords}. */
  long words() {
    return words;
  }

  public void resetWords() {
    words = 0;
  }

  /**
   * Reads one section.
   *
   * @param whenFull runs between rows, whenever more than {@code budget} words are held
   */
  public void read(StageInput in, int end, long baseLine, long budget, Runnable whenFull) {
    Seen seen = last;
    long line = baseLine;
    long seconds = 0;
    while (in.position() < end) {
      long head = in.varint();
      line += head >>> ParsedBlock.FLAG_BITS;
      if ((head & ParsedBlock.NEW_SENSOR) != 0 || seen == null) {
        seen = readSensor(in, seen);
      }
      seconds += in.signed();
      long time =
          seconds * Nanos.PER_SECOND + ((head & ParsedBlock.FRACTION) == 0 ? 0 : in.halfWord());
      RowBuffer rows = seen.rows.begin(time, (head & ParsedBlock.REPEATED_HOUR) != 0, line);
      int width = rows.width();
      readValues(in, rows);
      words += 2 + width + (long) (rows.width() - width) * rows.size();
      if (words > budget) {
        whenFull.run();
      }
    }
    last = seen;
  }

  private Seen readSensor(StageInput in, @Nullable Seen before) {
    int length = (int) in.varint();
    int from = in.position();
    in.skip(length);
    Seen seen = before == null ? null : before.next;
    if (seen == null || !seen.is(in.bytes(), from, length)) {
      seen = find(in.bytes(), from, length);
      if (before != null) {
        before.next = seen;
      }
    }
    return seen;
  }

  private Seen find(byte[] text, int from, int length) {
    Seen known = sensors.get(ByteBuffer.wrap(text, from, length));
    if (known == null) {
      byte[] id = Arrays.copyOfRange(text, from, from + length);
      known = new Seen(id, new SensorRows(new String(id, StandardCharsets.UTF_8), columns, zone));
      if (expectedSensors > 0) {
        expectedSensors--;
        known.rows.expect(expectedRows);
      } else if (newest != null) {
        // In a file sorted by sensor, the one before is whole.
        known.rows.expect(newest.size());
      }
      newest = known.rows;
      sensors.put(ByteBuffer.wrap(id), known);
      words += SENSOR_WORDS;
    }
    return known;
  }

  private void readValues(StageInput in, RowBuffer rows) {
    for (int tag = (int) in.varint(); tag != ParsedBlock.END; tag = (int) in.varint()) {
      Vector vector = rows.vector(tag >>> ParsedBlock.FORM_BITS);
      switch (tag & ((1 << ParsedBlock.FORM_BITS) - 1)) {
        case ParsedBlock.THOUSANDTHS -> vector.addDouble((double) in.halfWord() / 1000);
        case ParsedBlock.WORD -> vector.addWord(in.word());
        default -> {
          byte[] value = in.sized();
          vector.addBytes(value);
          words += 3 + value.length / Long.BYTES;
        }
      }
    }
  }
}
