package io.cistern.internal.collection;

import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.container.KeyRange;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.StoredRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows index entries to their rows. Each row is judged by its own values, so none is stale; and
 * one that moves within the ranges during the scan is found through the entry that it left.
 */
final class IndexScan {
  private static final Logger LOG = LoggerFactory.getLogger(IndexScan.class);

  /** The cell by which a reader notes when it first found an entry left behind. */
  private static final String LEFT = "left";

  private final RowReader rows;
  private final Layout layout;
  private final Index index;
  private final List<RowRange> ranges;
  private final NavigableMap<byte[], RowImage> waiting = new TreeMap<>(Arrays::compareUnsigned);
  private final Set<ByteBuffer> returned = new HashSet<>();

  IndexScan(RowReader rows, Layout layout, Index index, List<RowRange> ranges) {
    this.rows = rows;
    this.layout = layout;
    this.index = index;
    this.ranges = ranges;
  }

  Cursor<RowImage> open() {
    if (!rows.isPresent()) {
      // Entries describe the present, so the past is found from the rows themselves.
      rows.scan(layout, List.of(KeyRange.ALL), Order.ASCENDING).forEach(this::admit);
      return Cursor.of(waiting.values());
    }
    RowScan scan = RowScan.of(ranges, CellQuery.LATEST.inFamilies(Families.DEFAULT));
    Cursor<List<StoredRow>> pages =
        rows.storage().scan(Families.SHARED_TABLE, scan).pages(RowReader.PAGE_ROWS);
    return pages.flatMap(
        entries -> {
          follow(entries);
          byte[] reached = entries.get(entries.size() - 1).key();
          return Cursor.of(take(pages.hasNext() ? waiting.headMap(reached, true) : waiting));
        });
  }

  private void follow(List<StoredRow> entries) {
    List<RowImage> targets =
        rows.get(layout, entries.stream().map(entry -> Index.rowKeyOf(layout, entry)).toList());
    List<StoredRow> left = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      if (!Arrays.equals(admit(targets.get(i)).orElse(null), entries.get(i).key())) {
        left.add(entries.get(i));
      }
    }
    if (!left.isEmpty()) {
      clear(left);
    }
  }

  /** Queues a row whose values are in the ranges, and returns the key of its entry. */
  private Optional<byte[]> admit(RowImage row) {
    Optional<byte[]> entry = index.entryOf(row);
    entry
        .filter(key -> ranges.stream().anyMatch(range -> range.holds(key)))
        .ifPresent(key -> waiting.put(key, row));
    return entry;
  }

  private List<RowImage> take(Map<byte[], RowImage> due) {
    List<RowImage> taken = new ArrayList<>();
    for (RowImage row : due.values()) {
      if (returned.add(ByteBuffer.wrap(row.key()))) {
        taken.add(row);
      }
    }
    due.clear();
    return taken;
  }

  /**
   * Notes entries that are left behind, and erases those noted long ago. Until then their row may
   * be on its way, or another scan may need them.
   */
  private void clear(List<StoredRow> left) {
    try {
      long before = rows.storage().now() - IndexWriter.GRACE.toMillis();
      List<RowChange> changes = new ArrayList<>();
      for (StoredRow entry : left) {
        long written = entry.latest(Families.DEFAULT, "").map(Cell::timestamp).orElse(0L);
        long noted = entry.latest(Families.DEFAULT, LEFT).map(Cell::timestamp).orElse(-1L);
        if (noted < written) {
          Cell note = Cell.of(Families.DEFAULT, LEFT, entry.cells().get(0).value());
          changes.add(RowChange.put(entry.key(), List.of(note)));
        } else if (noted < before) {
          changes.add(RowChange.erase(entry));
        }
      }
      rows.storage().write(Families.SHARED_TABLE, changes);
    } catch (CisternException e) {
      // The answer is right without it, and a reader may lack the right to write.
      LOG.debug("Cannot clear old entries of the index {}", index.info().name(), e);
    }
  }
}
