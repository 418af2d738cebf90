package io.cistern.column;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Readings of one time series, column by column: a time for each row, and a {@link Vector} for each
 * other column. To add a row, call {@link #addTime} and add one value to every column. Not
 * thread-safe.
 */
public final class Batch {
  private final List<Vector> columns;
  private long[] times;
  private int size;

  /** Creates a batch without rows or columns. */
  public Batch() {
    this(new long[0], Collections.emptyList());
  }

  /** Wraps times, in {@link Nanos}, and columns of the same length, without copying them. */
  public Batch(long[] times, List<Vector> columns) {
    this.times = times;
    this.size = times.length;
    this.columns = new ArrayList<>(columns);
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  /** Returns the backing array of times in {@link Nanos}, valid up to {@link #size()}. */
  public long[] times() {
    return times;
  }

  public long time(int row) {
    return times[row];
  }

  public List<Vector> columns() {
    return Collections.unmodifiableList(columns);
  }

  public Vector column(int index) {
    return columns.get(index);
  }

  /** Returns the column with exactly this name, if the batch has it. */
  public @Nullable Vector find(String name) {
    for (Vector column : columns) {
      if (column.name().equals(name)) {
        return column;
      }
    }
    return null;
  }

  /** Returns whether its columns have the names and types of these, in their order. */
  public boolean hasColumnsLike(List<Vector> others) {
    if (columns.size() != others.size()) {
      return false;
    }
    for (int c = 0; c < columns.size(); c++) {
      if (columns.get(c).type() != others.get(c).type()
          || !columns.get(c).name().equals(others.get(c).name())) {
        return false;
      }
    }
    return true;
  }

  /** Adds a column, which is null in the rows so far, and returns it. */
  public Vector addColumn(String name, ColumnType type) {
    Vector column = Vector.ofNulls(name, type, size);
    columns.add(column);
    return column;
  }

  /** Makes room for this many times in all. */
  public void reserve(int capacity) {
    times = capacity > times.length ? Arrays.copyOf(times, capacity) : times;
  }

  /** Starts a row. */
  public void addTime(long nanos) {
    if (size == times.length) {
      times = Arrays.copyOf(times, Vector.grown(size));
    }
    times[size++] = nanos;
  }

  /** Appends rows {@code from} up to {@code to} of a batch, matching columns by name. */
  public void addAll(Batch other, int from, int to) {
    for (int i = 0; i < other.columns.size(); i++) {
      Vector source = other.columns.get(i);
      boolean aligned = i < columns.size() && columns.get(i).name().equals(source.name());
      Vector target = aligned ? columns.get(i) : find(source.name());
      (target == null ? addColumn(source.name(), source.type()) : target).addAll(source, from, to);
    }
    int end = size + to - from;
    if (end > times.length) {
      times = Arrays.copyOf(times, Math.max(end, Vector.grown(size)));
    }
    System.arraycopy(other.times, from, times, size, to - from);
    size = end;
    for (Vector column : columns) {
      column.padTo(size);
    }
  }

  /** Returns rows {@code from} up to {@code to}: this batch itself if that is all of them. */
  public Batch slice(int from, int to) {
    if (from == 0 && to == size) {
      return this;
    }
    Batch part = new Batch();
    part.addAll(this, from, to);
    return part;
  }

  /** Returns a copy of the given rows, in the given order. */
  public Batch select(int[] rows) {
    long[] chosen = new long[rows.length];
    Arrays.setAll(chosen, i -> times[rows[i]]);
    List<Vector> copies = new ArrayList<>(columns.size());
    for (Vector column : columns) {
      Vector copy = new Vector(column.name(), column.type());
      for (int row : rows) {
        copy.addFrom(column, row);
      }
      copies.add(copy);
    }
    return new Batch(chosen, copies);
  }

  /** Returns the same times with other columns. The two share memory: add to neither. */
  public Batch withColumns(List<Vector> others) {
    Batch view = new Batch(times, others);
    view.size = size;
    return view;
  }

  /** Returns a copy with the rows in the opposite order. */
  public Batch reversed() {
    return select(IntStream.range(0, size).map(row -> size - 1 - row).toArray());
  }

  /** Returns whether every time is later than the one before it. */
  public boolean isRising() {
    for (int row = 1; row < size; row++) {
      if (times[row] <= times[row - 1]) {
        return false;
      }
    }
    return true;
  }

  /** Returns the row numbers in time order. Rows of one instant keep their order. */
  public int[] timeOrder() {
    return IntStream.range(0, size)
        .boxed()
        .sorted(Comparator.comparingLong(row -> times[row]))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  /** Returns the first row at or after the time, or the size. The rows must be in time order. */
  public int firstAtOrAfter(long nanos) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (times[middle] < nanos) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
