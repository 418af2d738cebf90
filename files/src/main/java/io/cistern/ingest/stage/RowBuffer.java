package io.cistern.ingest.stage;

import com.google.common.primitives.Ints;
import io.cistern.column.Batch;
import io.cistern.column.Vector;
import io.cistern.container.Column;
import io.cistern.ingest.Rejection;
import io.cistern.output.ValueText;
import io.cistern.table.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Readings of one sensor as they are gathered, with the line of each. Columns come as they appear.
 */
public final class RowBuffer {
  /** Bounds the room that is lost if a wide sensor has fewer rows than were expected. */
  private static final int RESERVED_COLUMNS = 8;

  /** The most words that an expected row takes up: its line, its time and those columns. */
  static final int RESERVED_WORDS = 2 + RESERVED_COLUMNS;

  private final List<Column> allColumns;
  private final Batch batch = new Batch();
  private int[] ids = {};
  private Vector[] vectors = {};
  private long[] lines = {};
  private int hint;

  /** Creates a buffer. The columns are those of the whole import, by id. */
  RowBuffer(List<Column> allColumns) {
    this.allColumns = allColumns;
  }

  /** Makes room for this many rows, in a buffer that has none yet. */
  void expect(int rows) {
    lines = new long[rows];
    batch.reserve(rows);
  }

  public int size() {
    return batch.size();
  }

  int width() {
    return ids.length;
  }

  long line(int row) {
    return lines[row];
  }

  long time(int row) {
    return batch.time(row);
  }

  void begin(long time, long line) {
    int row = batch.size();
    if (row == lines.length) {
      lines = Arrays.copyOf(lines, 2 * row + 2);
    }
    lines[row] = line;
    batch.addTime(time);
    hint = 0;
  }

  /** Returns a column, ready for the value of the row that was begun. */
  Vector vector(int id) {
    // Values come in much the same order in each row, though some may be missing.
    int at = hint < ids.length && ids[hint] == id ? hint : find(id);
    hint = at + 1;
    Vector vector = vectors[at];
    if (vector.size() < batch.size() - 1) {
      vector.padTo(batch.size() - 1);
    }
    return vector;
  }

  private int find(int id) {
    int at = hint;
    while (at < ids.length && ids[at] != id) {
      at++;
    }
    at = at < ids.length ? at : Ints.indexOf(ids, id);
    if (at < 0) {
      at = ids.length;
      ids = Arrays.copyOf(ids, at + 1);
      vectors = Arrays.copyOf(vectors, at + 1);
      ids[at] = id;
      vectors[at] = new Vector(allColumns.get(id).name(), allColumns.get(id).type());
      vectors[at].reserve(at < RESERVED_COLUMNS ? lines.length : 0);
    }
    return at;
  }

  /** Adds another buffer's row at a time. */
  void addFrom(RowBuffer other, int row, long time) {
    begin(time, other.line(row));
    for (int i = 0; i < other.ids.length; i++) {
      if (other.has(i, row)) {
        vector(other.ids[i]).addFrom(other.vectors[i], row);
      }
    }
  }

  private boolean has(int column, int row) {
    return row < vectors[column].size() && !vectors[column].isNull(row);
  }

  /** Returns the columns by their ids, which is the order in which the import first met them. */
  List<Column> columns() {
    List<Column> columns = new ArrayList<>(ids.length);
    for (int i : order()) {
      columns.add(allColumns.get(ids[i]));
    }
    return columns;
  }

  /** Returns the readings, with the {@link #columns}. Add no row afterwards. */
  Batch readings() {
    List<Vector> columns = new ArrayList<>(ids.length);
    for (int i : order()) {
      vectors[i].padTo(batch.size());
      columns.add(vectors[i]);
    }
    return batch.withColumns(columns);
  }

  private int[] order() {
    int[] sorted = ids.clone();
    Arrays.sort(sorted);
    int[] order = new int[ids.length];
    for (int i = 0; i < ids.length; i++) {
      order[Arrays.binarySearch(sorted, ids[i])] = i;
    }
    return order;
  }

  /** Returns whether two rows have the same time and values. */
  boolean same(int row, int other) {
    return time(row) == time(other)
        && IntStream.range(0, ids.length)
            .allMatch(
                i ->
                    has(i, row) == has(i, other)
                        && (!has(i, row) || vectors[i].same(row, vectors[i], other)));
  }

  Map<String, @Nullable Object> values(int row) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i : order()) {
      values.put(vectors[i].name(), has(i, row) ? vectors[i].get(row) : null);
    }
    return values;
  }

  /** Returns a row as rejected. Its own text is gone by now, so it is written afresh. */
  Rejection rejection(int row, String sensor, Object time, String cause) {
    StringJoiner text = new StringJoiner(",").add(sensor).add(ValueText.of(time));
    values(row)
        .forEach(
            (name, value) -> text.add(name + "=" + (value == null ? "" : ValueText.of(value))));
    return new Rejection(line(row), cause, text.toString());
  }

  /** Takes two rows of one instant that have a column in common. */
  interface Overlap {
    void accept(int earlier, int later);
  }

  /** Reports each row that has a value where an earlier row of its instant has one. */
  void forEachOverlap(Overlap overlap) {
    if (batch.isRising()) {
      return;
    }
    long[] times = Arrays.copyOf(batch.times(), size());
    Arrays.sort(times);
    // The rank of a row's time above its number: these sort by time, and then in file order.
    long[] order = new long[size()];
    Arrays.setAll(order, row -> (long) Arrays.binarySearch(times, time(row)) << Integer.SIZE | row);
    Arrays.sort(order);
    int[] lastWithValue = new int[ids.length];
    for (int i = 0; i < order.length; i++) {
      if (i == 0 || times[i] != times[i - 1]) {
        Arrays.fill(lastWithValue, -1);
      }
      int row = (int) order[i];
      int earlier = -1;
      for (int column = 0; column < ids.length; column++) {
        if (has(column, row)) {
          earlier = Math.max(earlier, lastWithValue[column]);
          lastWithValue[column] = row;
        }
      }
      if (earlier >= 0) {
        overlap.accept(earlier, row);
      }
    }
  }

  /** Returns the columns in which two rows both have a value, and not the same. */
  List<Column> differences(int row, int other) {
    return IntStream.range(0, ids.length)
        .filter(i -> has(i, row) && has(i, other) && !vectors[i].same(row, vectors[i], other))
        .mapToObj(i -> allColumns.get(ids[i]))
        .toList();
  }

  /** Returns the columns in which just one of two rows has a word such as "Total". */
  List<Column> totalLabels(int row, int other) {
    return IntStream.range(0, ids.length)
        .filter(i -> saysTotal(i, row) != saysTotal(i, other))
        .mapToObj(i -> allColumns.get(ids[i]))
        .toList();
  }

  private boolean saysTotal(int column, int row) {
    return has(column, row)
        && vectors[column].get(row) instanceof String text
        && Labels.isTotal(text);
  }

  /** Splits the rows into groups, each in file order, that have no column in common. */
  List<RowBuffer> byChannel() {
    int[] groupOfColumn = IntStream.range(0, ids.length).toArray();
    int[] firstColumn = new int[size()];
    for (int row = 0; row < size(); row++) {
      firstColumn[row] = -1;
      for (int column = 0; column < ids.length; column++) {
        if (has(column, row)) {
          firstColumn[row] = firstColumn[row] < 0 ? column : firstColumn[row];
          int from = groupOfColumn[column];
          int to = groupOfColumn[firstColumn[row]];
          Arrays.setAll(groupOfColumn, i -> groupOfColumn[i] == from ? to : groupOfColumn[i]);
        }
      }
    }
    Map<Integer, RowBuffer> groups = new LinkedHashMap<>();
    for (int row = 0; row < size(); row++) {
      int group = firstColumn[row] < 0 ? -1 : groupOfColumn[firstColumn[row]];
      groups.computeIfAbsent(group, key -> new RowBuffer(allColumns)).addFrom(this, row, time(row));
    }
    return List.copyOf(groups.values());
  }
}
