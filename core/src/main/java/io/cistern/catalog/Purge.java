package io.cistern.catalog;

import io.cistern.Cursor;
import io.cistern.storage.CellQuery;
import io.cistern.storage.RowChange;
import io.cistern.storage.RowRange;
import io.cistern.storage.RowScan;
import io.cistern.storage.Storage;
import io.cistern.storage.StoredRow;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Deletes the cells of something that was dropped, and never those of its successor. */
public final class Purge {
  private static final int ROWS_AT_A_TIME = 500;

  private Purge() {}

  /** Deletes versions up to those that it read before {@code stillDropped} was last true. */
  public static void rows(
      Storage storage, String table, RowRange range, BooleanSupplier stillDropped) {
    RowScan scan = RowScan.of(List.of(range), CellQuery.LATEST.withoutValues());
    try (Cursor<List<StoredRow>> groups = storage.scan(table, scan).pages(ROWS_AT_A_TIME)) {
      while (groups.hasNext()) {
        List<StoredRow> group = groups.next();
        if (!stillDropped.getAsBoolean()) {
          return;
        }
        storage.write(table, group.stream().map(RowChange::erase).toList());
      }
    }
  }
}
