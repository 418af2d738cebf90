package io.cistern.internal.series;

import io.cistern.CorruptStoreException;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition.Journal;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.RowRange;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A batch of the journal that cannot be decoded. Its bytes cannot be trusted to name its series, so
 * it may have held any reading of any series that is fed through the journal. Thread-safe.
 */
final class JournalDamage {
  private final String cell;
  private final long arrival;
  private final RuntimeException cause;

  /** The rows of those series, by the key after their last. */
  private @Nullable NavigableMap<byte[], RowRange> fedRows;

  JournalDamage(Cell batch, RuntimeException cause) {
    this.cell = batch.name();
    this.arrival = batch.timestamp();
    this.cause = cause;
  }

  /** Returns whether a read of these rows, as of an arrival, could have found a reading in it. */
  synchronized boolean mayTouch(List<RowRange> ranges, long asOf, Catalog catalog) {
    if (arrival > asOf) {
      return false;
    }
    NavigableMap<byte[], RowRange> fed = fedRows == null ? listFedRows(catalog) : fedRows;
    fedRows = fed;
    for (RowRange range : ranges) {
      Map.Entry<byte[], RowRange> next = fed.higherEntry(range.start());
      if (next != null
          && (next.getValue().holds(range.start()) || range.holds(next.getValue().start()))) {
        return true;
      }
    }
    return false;
  }

  /** A series is marked before its first batch, so one listing after this batch has them all. */
  private static NavigableMap<byte[], RowRange> listFedRows(Catalog catalog) {
    NavigableMap<byte[], RowRange> rows = new TreeMap<>(Arrays::compareUnsigned);
    catalog
        .list("")
        .filter(series -> series.journal() != Journal.UNUSED)
        .map(series -> SeriesTable.rowsOf(series.name()))
        .forEach(range -> rows.put(range.stop(), range));
    return rows;
  }

  CorruptStoreException failure() {
    return new CorruptStoreException(
        ("Cannot read the cell '%s' of the table %s: %s. It holds what a feed sent at %s. Unless a"
                + " newer Cistern wrote it, delete it in the HBase shell with deleteall"
                + " 'NAMESPACE:%s', 'journal', 'j:%s', and send those readings again")
            .formatted(
                cell,
                JournalTable.NAME,
                cause.getMessage(),
                Instant.ofEpochMilli(arrival),
                JournalTable.NAME,
                cell),
        cause);
  }
}
