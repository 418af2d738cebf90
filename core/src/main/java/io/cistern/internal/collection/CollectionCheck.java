package io.cistern.internal.collection;

import io.cistern.CorruptStoreException;
import io.cistern.Cursor;
import io.cistern.Finding;
import io.cistern.container.KeyRange;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Decodes every row of a collection, and looks for each in the collection's indexes. */
record CollectionCheck(Storage storage, Layout layout, IndexWriter entries, boolean repair) {

  /** Returns how many rows there were. Surplus index entries are no fault: readers skip them. */
  long run(Consumer<Finding> findings) {
    RowScan scan = RowScan.of(List.of(layout.keys().range(KeyRange.ALL)), layout.latest());
    Map<Index, Long> missing = new LinkedHashMap<>();
    long count = 0;
    try (Cursor<List<StoredRow>> pages =
        storage.scan(layout.families().table(), scan).pages(RowReader.PAGE_ROWS)) {
      while (pages.hasNext()) {
        List<RowImage> rows = readable(pages.next(), findings);
        count += rows.size();
        for (Index index : layout.indexes()) {
          List<RowImage> unindexed = unindexed(index, rows);
          missing.merge(index, (long) unindexed.size(), Long::sum);
          if (repair) {
            entries.putEntries(unindexed, index::equals);
          }
        }
      }
    }
    missing.forEach(
        (index, rows) -> {
          String name = "The index '" + index.info().name() + "'";
          if (!index.info().ready()) {
            findings.accept(finding(name + " is not whole; creating it again finishes it", false));
          } else if (rows > 0) {
            findings.accept(finding(name + " lacks " + rows + " of the rows", repair));
          }
        });
    return count;
  }

  private List<RowImage> readable(List<StoredRow> page, Consumer<Finding> findings) {
    List<RowImage> rows = new ArrayList<>();
    for (StoredRow stored : page) {
      try {
        RowImage row = layout.imageOf(stored);
        if (row.exists()) {
          layout.shape(layout.schema()).decode(row);
          rows.add(row);
        }
      } catch (CorruptStoreException e) {
        findings.accept(finding(String.valueOf(e.getMessage()), false));
      }
    }
    return rows;
  }

  private List<RowImage> unindexed(Index index, List<RowImage> rows) {
    List<RowImage> indexed = rows.stream().filter(row -> index.entryOf(row).isPresent()).toList();
    List<byte[]> keys = indexed.stream().map(row -> index.entryOf(row).orElseThrow()).toList();
    List<StoredRow> found = storage.get(Families.SHARED_TABLE, keys, CellQuery.LATEST);
    return IntStream.range(0, keys.size())
        .filter(i -> found.get(i).isEmpty())
        .mapToObj(indexed::get)
        .toList();
  }

  private Finding finding(String problem, boolean repaired) {
    return new Finding(layout.info().name(), problem, repaired);
  }
}
