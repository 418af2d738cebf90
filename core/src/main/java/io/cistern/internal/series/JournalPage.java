package io.cistern.internal.series;

import io.cistern.column.CorruptDataException;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.RowRange;
import io.cistern.segment.JournalBatch;
import io.cistern.segment.JournalRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What this process has fetched of one page of the journal, arranged by stored row. It only grows.
 * Thread-safe.
 */
final class JournalPage {
  private final long number;

  /** The batches by qualifier, without their values. */
  private final Map<String, Cell> batches = new HashMap<>();

  private final Map<String, Cell> undecoded = new LinkedHashMap<>();
  private final Map<String, JournalDamage> damaged = new HashMap<>();
  private final JournalRows rows = new JournalRows();
  private long weight;
  private long firstArrival = Long.MAX_VALUE;
  private boolean whole;

  JournalPage(long number) {
    this.number = number;
  }

  long number() {
    return number;
  }

  /**
   * Adds the batches that it lacks.
   *
   * @param last whether the page has no others, and is sealed
   */
  synchronized void add(List<Cell> fetched, boolean last) {
    for (Cell cell : fetched) {
      if (lacks(cell)) {
        Cell name = new Cell(cell.family(), cell.qualifier(), cell.timestamp(), new byte[0]);
        if (batches.put(cell.name(), name) == null) {
          weight += weigh(cell);
        }
        firstArrival = Math.min(firstArrival, cell.timestamp());
        undecoded.put(cell.name(), cell);
      }
    }
    whole |= last;
  }

  synchronized boolean has(Cell batch) {
    return batches.containsKey(batch.name());
  }

  /** A damaged batch is fetched again, since it may have been put right. */
  synchronized boolean lacks(Cell batch) {
    return !has(batch) || damaged.containsKey(batch.name());
  }

  synchronized boolean isWhole() {
    return whole;
  }

  /** Returns the batches whose readings {@link #keysIn} and {@link #cellsOf} leave out. */
  synchronized List<JournalDamage> damage() {
    decode();
    return List.copyOf(damaged.values());
  }

  synchronized int batchCount() {
    return batches.size();
  }

  synchronized List<Cell> batches() {
    return List.copyOf(batches.values());
  }

  /** Returns the sum of {@link JournalBatch#weigh}. */
  synchronized long weight() {
    return weight;
  }

  /** Returns when its oldest batch arrived, or the greatest time if it has none. */
  synchronized long firstArrival() {
    return firstArrival;
  }

  /** Returns the keys of the rows in the ranges for which it has readings. */
  List<byte[]> keysIn(List<RowRange> ranges) {
    decode();
    List<byte[]> found = new ArrayList<>();
    ranges.forEach(range -> found.addAll(rows.keys(range.start(), range.stop())));
    return found;
  }

  /** Does as {@link JournalRows#cellsOf}. */
  List<Cell> cellsOf(byte[] key) {
    decode();
    List<Cell> cells = new ArrayList<>();
    rows.cellsOf(
        key,
        (qualifier, arrival, value) ->
            cells.add(new Cell(SeriesTable.READINGS, qualifier, arrival, value)));
    return cells;
  }

  private synchronized void decode() {
    for (Iterator<Cell> cells = undecoded.values().iterator(); cells.hasNext(); cells.remove()) {
      Cell cell = cells.next();
      try {
        rows.add(cell.name(), cell.timestamp(), cell.value());
        damaged.remove(cell.name());
      } catch (CorruptDataException e) {
        damaged.putIfAbsent(cell.name(), new JournalDamage(cell, e));
      }
    }
  }

  private static long weigh(Cell batch) {
    try {
      return JournalBatch.weigh(batch.value());
    } catch (CorruptDataException e) {
      // Decoding it records the damage.
      return 0;
    }
  }
}
