package io.cistern.internal.catalog;

import io.cistern.Cursor;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Deletes the cells of something that was dropped, and never those of its successor. */
public final class Purge {
  private static final int ROWS_AT_A_TIME = 500;
  private static final long BYTES_AT_A_TIME = 8 << 20;

  private Purge() {}

  /** Deletes versions up to those that it read before {@code stillDropped} was last true. */
  public static void rows(
      Storage storage, String table, RowRange range, BooleanSupplier stillDropped) {
    RowScan scan =
        RowScan.of(List.of(range), CellQuery.LATEST.withoutValues().withMaxBytes(BYTES_AT_A_TIME));
    for (boolean more = true; more; ) {
      more = false;
      try (Cursor<StoredRow> rows = storage.scan(table, scan)) {
        while (rows.hasNext()) {
          List<StoredRow> group = nextGroup(rows);
          if (!stillDropped.getAsBoolean()) {
            return;
          }
          storage.write(table, group.stream().map(RowChange::erase).toList());
          more |= group.stream().anyMatch(StoredRow::cut);
        }
      }
    }
  }

  private static List<StoredRow> nextGroup(Cursor<StoredRow> rows) {
    List<StoredRow> group = new ArrayList<>();
    for (long bytes = 0;
        group.size() < ROWS_AT_A_TIME && bytes < BYTES_AT_A_TIME && rows.hasNext(); ) {
      group.add(rows.next());
      bytes += group.get(group.size() - 1).cells().stream().mapToLong(Cell::size).sum();
    }
    return group;
  }
}
