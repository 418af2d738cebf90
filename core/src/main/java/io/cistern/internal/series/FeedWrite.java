package io.cistern.internal.series;

import io.cistern.column.Batch;
import io.cistern.column.Vector;
import io.cistern.container.Column;
import io.cistern.internal.catalog.Definition;
import io.cistern.segment.JournalBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Readings of many time series, in the order in which they take effect, with no object for each. To
 * add one, add a value for each column of its {@link FeedTarget}, and call {@link #end}. Not
 * thread-safe.
 */
public final class FeedWrite {
  private final List<FeedTarget> targets = new ArrayList<>();
  private final List<Definition> series = new ArrayList<>();
  private final List<byte[]> keys = new ArrayList<>();
  private final List<byte[]> encoded = new ArrayList<>();
  private long[] times = new long[4];

  /** Every value, reading after reading. One that is no word is its place in {@link #encoded}. */
  private long[] values = new long[8];

  private int valueCount;
  private int endedValues;

  /** Adds a value that a {@link Vector} holds as a word. */
  public void addWord(long word) {
    if (valueCount == values.length) {
      values = Arrays.copyOf(values, 2 * valueCount);
    }
    values[valueCount++] = word;
  }

  /** Adds a value that a {@link Vector} holds as bytes, without copying it. */
  public void addBytes(byte[] value) {
    addWord(encoded.size());
    encoded.add(value);
  }

  /** Makes a reading of the values since the last one, at a time that a series can hold. */
  public void end(FeedTarget target, long time) {
    if (size() == times.length) {
      times = Arrays.copyOf(times, 2 * size());
    }
    times[size()] = time;
    targets.add(target);
    series.add(target.series());
    keys.add(target.rowKey(time));
    endedValues = valueCount;
  }

  /** Takes back the values since the last reading. */
  public void abandon() {
    valueCount = endedValues;
  }

  /** Returns how many readings it has. */
  public int size() {
    return targets.size();
  }

  boolean isOf(Object catalogEdition) {
    for (FeedTarget target : targets) {
      if (!target.isOf(catalogEdition)) {
        return false;
      }
    }
    return true;
  }

  /** Returns each reading's series. */
  List<Definition> series() {
    return series;
  }

  /** Returns the key of each reading's row. */
  List<byte[]> keys() {
    return keys;
  }

  /** Returns the readings with a batch for each set of columns. */
  static List<JournalBatch> byColumns(List<FeedWrite> writes) {
    IdentityHashMap<List<Column>, JournalBatch> batches = new IdentityHashMap<>();
    for (FeedWrite write : writes) {
      for (int from = 0, to, value = 0; from < write.size(); from = to) {
        List<Column> layout = write.targets.get(from).layout();
        to = write.endOfLayout(from);
        JournalBatch batch =
            batches.computeIfAbsent(
                layout, columns -> new JournalBatch(new ArrayList<>(), new Batch()));
        batch.keys().addAll(write.keys.subList(from, to));
        value = write.copy(from, to, value, batch.readings());
      }
    }
    return List.copyOf(batches.values());
  }

  /** Returns the readings by stored row. */
  static List<RowWrite> byRow(List<FeedWrite> writes) {
    record Gathered(Definition series, Batch readings) {}
    List<Gathered> all = new ArrayList<>();
    Map<String, Gathered> latest = new HashMap<>();
    for (FeedWrite write : writes) {
      for (int reading = 0, value = 0; reading < write.size(); reading++) {
        Definition series = write.series.get(reading);
        Gathered gathered = latest.get(series.name());
        // Targets that were looked up during a change of the series may differ.
        if (gathered == null || !gathered.series().equals(series)) {
          gathered = new Gathered(series, new Batch());
          latest.put(series.name(), gathered);
          all.add(gathered);
        }
        value = write.copy(reading, reading + 1, value, gathered.readings());
      }
    }
    List<RowWrite> rows = new ArrayList<>(all.size());
    all.forEach(each -> WritePlanner.cutStored(each.series(), each.readings(), rows));
    return rows;
  }

  @SuppressWarnings("ReferenceEquality") // layouts are interned
  private int endOfLayout(int from) {
    List<Column> layout = targets.get(from).layout();
    int to = from + 1;
    while (to < size() && targets.get(to).layout() == layout) {
      to++;
    }
    return to;
  }

  /** Appends readings that have one layout, and returns where the next one's values begin. */
  private int copy(int from, int to, int firstValue, Batch batch) {
    List<Column> layout = targets.get(from).layout();
    int width = layout.size();
    int end = firstValue + (to - from) * width;
    for (int c = 0; c < width; c++) {
      Column column = layout.get(c);
      Vector known = batch.find(column.name());
      Vector vector = known == null ? batch.addColumn(column.name(), column.type()) : known;
      boolean inWords = Vector.holdsWords(column.type());
      for (int value = firstValue + c; value < end; value += width) {
        if (inWords) {
          vector.addWord(values[value]);
        } else {
          vector.addBytes(encoded.get((int) values[value]));
        }
      }
    }
    for (int reading = from; reading < to; reading++) {
      batch.addTime(times[reading]);
    }
    batch.columns().forEach(column -> column.padTo(batch.size()));
    return end;
  }
}
