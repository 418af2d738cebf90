package io.cistern.segment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.CorruptDataException;
import io.cistern.column.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The readings of some cells of the journal, arranged by stored row. They stay in the columns of
 * their batches, and a row has only a number for each. Thread-safe.
 */
public final class JournalRows {
  /** A batch without its keys. */
  private static final class Part {
    final long[] times;
    final Vector[] columns;
    final long arrival;
    final byte[] writer;

    /** Parts that follow one another with the same names and types of columns share this. */
    final int layout;

    Part(Batch readings, long arrival, String writer, @Nullable Part before) {
      this.times = readings.times();
      this.columns = readings.columns().toArray(new Vector[0]);
      this.arrival = arrival;
      this.writer = writer.getBytes(UTF_8);
      this.layout =
          before == null
              ? 0
              : before.layout + (readings.hasColumnsLike(Arrays.asList(before.columns)) ? 0 : 1);
    }
  }

  private static final class Row {
    final byte[] key;

    /** For each reading, the number of its part above its place in that part. */
    long[] readings = new long[2];

    int size;

    /** The row that came after this one last time. A fleet reports in the same order. */
    @Nullable Row next;

    /** Its cells, if they were asked for since its last reading came. */
    @Nullable List<Consumer<LiveSegments.Sink>> cells;

    Row(byte[] key) {
      this.key = key;
    }

    void add(int part, int place) {
      if (size == readings.length) {
        readings = Arrays.copyOf(readings, size + size / 2 + 1);
      }
      readings[size++] = (long) part << Integer.SIZE | place;
      cells = null;
    }
  }

  /** By key, as text with a character for each byte, which sorts as HBase does. */
  private final Map<String, Row> rows = new HashMap<>();

  private final NavigableSet<String> keys = new TreeSet<>();
  private Part[] parts = new Part[16];
  private int partCount;

  /** Adds a batch's cell. If that is damaged, it adds nothing and fails. */
  public synchronized void add(String qualifier, long arrival, byte[] value) {
    int writerAt = qualifier.indexOf(' ') + 1;
    int end = qualifier.lastIndexOf(' ');
    if (end < writerAt) {
      throw new CorruptDataException("its qualifier names no writer", 0);
    }
    JournalBatch batch = JournalBatch.decode(value);
    if (partCount == parts.length) {
      parts = Arrays.copyOf(parts, 2 * partCount);
    }
    Part before = partCount == 0 ? null : parts[partCount - 1];
    parts[partCount] =
        new Part(batch.readings(), arrival, qualifier.substring(writerAt, end), before);
    index(batch.keys(), partCount++);
  }

  private void index(List<byte[]> rowKeys, int part) {
    Row last = null;
    for (int place = 0; place < rowKeys.size(); place++) {
      Row row = last == null ? null : last.next;
      if (row == null || !Arrays.equals(row.key, rowKeys.get(place))) {
        row = rows.computeIfAbsent(text(rowKeys.get(place)), this::newRow);
        if (last != null) {
          last.next = row;
        }
      }
      row.add(part, place);
      last = row;
    }
  }

  /** Returns the keys from one up to, but without, another, in order. An empty stop is open. */
  public synchronized List<byte[]> keys(byte[] start, byte[] stop) {
    List<byte[]> found = new ArrayList<>();
    String end = text(stop);
    for (String key : keys.tailSet(text(start))) {
      if (!end.isEmpty() && key.compareTo(end) >= 0) {
        break;
      }
      found.add(key.getBytes(ISO_8859_1));
    }
    return found;
  }

  /**
   * Gives its readings of one row as that row's cells. They depend on its content alone, so whoever
   * moves the same batches, and however often, writes the very same ones. Do not change them.
   */
  public void cellsOf(byte[] key, LiveSegments.Sink sink) {
    cellsOf(text(key)).forEach(cell -> cell.accept(sink));
  }

  private List<Consumer<LiveSegments.Sink>> cellsOf(String key) {
    Row row;
    long[] readings;
    Part[] known;
    synchronized (this) {
      row = rows.get(key);
      if (row == null) {
        return new ArrayList<>(0);
      } else if (row.cells != null) {
        return row.cells;
      }
      readings = Arrays.copyOf(row.readings, row.size);
      known = parts;
    }
    List<Consumer<LiveSegments.Sink>> cells = new ArrayList<>(1);
    long[] sorted = byTimeAndArrival(readings, known);
    for (int from = 0; from < sorted.length; ) {
      Batch segment = gather(sorted, from, known);
      from += segment.size();
      LiveSegments.encode(
          segment,
          (qualifier, arrival, value) -> cells.add(sink -> sink.accept(qualifier, arrival, value)));
    }
    synchronized (this) {
      row.cells = row.size == readings.length ? cells : null;
    }
    return cells;
  }

  private static long[] byTimeAndArrival(long[] readings, Part[] parts) {
    for (int i = 1; i < readings.length; i++) {
      if (timeOf(readings[i], parts) <= timeOf(readings[i - 1], parts)) {
        return Arrays.stream(readings)
            .boxed()
            .sorted(
                Comparator.<Long>comparingLong(reading -> timeOf(reading, parts))
                    .thenComparingLong(reading -> partOf(reading, parts).arrival))
            .mapToLong(Long::longValue)
            .toArray();
      }
    }
    return readings;
  }

  /** Returns as many readings as can share a segment, as {@link LiveSegments#stamp} gives them. */
  private static Batch gather(long[] readings, int from, Part[] parts) {
    int most = readings.length - from;
    Batch segment = new Batch();
    segment.reserve(most);
    Vector arrivals = segment.addColumn(VersionLog.ARRIVAL, ColumnType.LONG);
    Vector writers = segment.addColumn(VersionLog.WRITER, ColumnType.STRING);
    arrivals.reserve(most);
    writers.reserve(most);
    Vector[] targets = {};
    for (int row = 0, layout = -1; row < most; row++) {
      Part part = partOf(readings[from + row], parts);
      int place = (int) readings[from + row];
      if (part.layout != layout) {
        if (!fits(part, segment)) {
          break;
        }
        targets = columnsFor(part, segment, most);
        layout = part.layout;
      }
      segment.addTime(part.times[place]);
      arrivals.addWord(part.arrival);
      writers.addBytes(part.writer);
      for (int c = 0; c < targets.length; c++) {
        targets[c].addFrom(part.columns[c], place);
      }
    }
    segment.columns().forEach(column -> column.padTo(segment.size()));
    return segment;
  }

  /** A column has two types only if a write was still on its way while its series was made anew. */
  private static boolean fits(Part part, Batch segment) {
    for (Vector column : part.columns) {
      Vector known = segment.find(column.name());
      if (known != null && known.type() != column.type()) {
        return false;
      }
    }
    return true;
  }

  /** Returns the segment's column for each of a part's, ready for the next row. */
  private static Vector[] columnsFor(Part part, Batch segment, int capacity) {
    Vector[] targets = new Vector[part.columns.length];
    for (int c = 0; c < targets.length; c++) {
      Vector column = part.columns[c];
      Vector known = segment.find(column.name());
      targets[c] = known == null ? segment.addColumn(column.name(), column.type()) : known;
      targets[c].reserve(capacity);
      targets[c].padTo(segment.size());
    }
    return targets;
  }

  private static Part partOf(long reading, Part[] parts) {
    return parts[(int) (reading >>> Integer.SIZE)];
  }

  private static long timeOf(long reading, Part[] parts) {
    return partOf(reading, parts).times[(int) reading];
  }

  private Row newRow(String key) {
    keys.add(key);
    return new Row(key.getBytes(ISO_8859_1));
  }

  private static String text(byte[] key) {
    return new String(key, ISO_8859_1);
  }
}
