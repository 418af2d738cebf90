package io.cistern.catalog;

import com.google.common.collect.Iterators;
import io.cistern.Cursor;
import io.cistern.storage.CellQuery;
import io.cistern.storage.RowChange;
import io.cistern.storage.RowRange;
import io.cistern.storage.RowScan;
import io.cistern.storage.Storage;
import io.cistern.storage.StoredRow;
import io.cistern.storage.TableSpec;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Deletes the cells of something that was dropped, and never those of its successor. */
public final class Purge {
  private static final int ROWS_AT_A_TIME = 500;
  private static final CellQuery EVERY_VERSION =
      CellQuery.LATEST.withVersions(TableSpec.ALL_VERSIONS).withoutValues();

  private Purge() {}

  /**
   * Deletes exact versions, each read before {@code stillDropped} was last true. It scans until
   * nothing is left, as deleting a version uncovers older ones that HBase has yet to compact away.
   */
  public static void rows(
      Storage storage, String table, RowRange range, BooleanSupplier stillDropped) {
    for (boolean found = true; found; ) {
      try (Cursor<StoredRow> rows =
          storage.scan(table, RowScan.of(List.of(range), EVERY_VERSION))) {
        found = rows.hasNext();
        for (var groups = Iterators.partition(rows, ROWS_AT_A_TIME); groups.hasNext(); ) {
          List<StoredRow> group = groups.next();
          if (!stillDropped.getAsBoolean()) {
            return;
          }
          storage.write(
              table, group.stream().map(row -> RowChange.delete(row.key(), row.cells())).toList());
        }
      }
    }
  }
}
