package io.cistern.internal.collection;

import com.google.common.base.Stopwatch;
import io.cistern.container.IndexInfo;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Keeps indexes whole. An entry is written before its row, so a crash between the two leaves only a
 * surplus entry, which {@link IndexScan} sees through.
 */
final class IndexWriter {
  /** How long an entry must have been without its row before readers clear it away. */
  static final Duration GRACE = Duration.ofMinutes(10);

  /** Writes whose entries are stored, while their rows are on the way. */
  record Pending(List<RowImage> writes, Stopwatch sinceEntries) {}

  private final Storage storage;
  private final Layouts layouts;

  IndexWriter(Storage storage, Layouts layouts) {
    this.storage = storage;
    this.layouts = layouts;
  }

  /** Refuses a write whose values an index cannot hold. */
  static void check(RowImage write) {
    write.layout().indexes().forEach(index -> index.entryOf(write));
  }

  /** Returns whether a write's entries depend on values that it does not set. */
  static boolean needsStoredRow(RowImage write) {
    for (Index index : write.layout().indexes()) {
      if (index.isPartlySetBy(write)) {
        return true;
      }
    }
    return false;
  }

  /** Stores the entries of writes that are about to be made. */
  Pending before(List<RowImage> writes) {
    Pending pending = new Pending(writes, Stopwatch.createStarted());
    putEntries(writes, index -> true);
    return pending;
  }

  /**
   * Indexes written rows again if they were so long on the way that their entries may have been
   * cleared, or an index was made meanwhile.
   */
  void after(Pending pending) {
    boolean late = pending.sinceEntries().elapsed().compareTo(GRACE.dividedBy(2)) > 0;
    Layout used = null;
    Layout current = null;
    Map<Layout, List<byte[]>> again = new HashMap<>();
    for (RowImage write : pending.writes()) {
      if (current == null || !write.layout().equals(used)) {
        used = write.layout();
        current = layouts.get(used.info().name());
      }
      List<IndexInfo> indexes = current.info().indexes();
      if (!indexes.isEmpty() && (late || !indexes.equals(write.layout().info().indexes()))) {
        again.computeIfAbsent(current, layout -> new ArrayList<>()).add(write.key());
      }
    }
    RowReader reader = new RowReader(storage, RowReader.PRESENT);
    again.forEach((layout, keys) -> putEntries(reader.get(layout, keys), index -> true));
  }

  void putEntries(List<RowImage> rows, Predicate<Index> wanted) {
    List<RowChange> entries = new ArrayList<>();
    for (RowImage row : rows) {
      for (Index index : row.layout().indexes()) {
        if (wanted.test(index)) {
          List<Cell> pointer = List.of(Cell.of(Families.DEFAULT, "", index.pointerTo(row)));
          index.entryOf(row).ifPresent(key -> entries.add(RowChange.put(key, pointer)));
        }
      }
    }
    if (!entries.isEmpty()) {
      storage.write(Families.SHARED_TABLE, entries);
    }
  }
}
