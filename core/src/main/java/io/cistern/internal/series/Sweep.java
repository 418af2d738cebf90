package io.cistern.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.cistern.column.Nanos;
import io.cistern.container.Bucket;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;

/**
 * Finds rows to pack among those that were written to lately, so its cost does not grow with the
 * history that is stored. Use it from one thread.
 */
public final class Sweep {
  private static final String TABLE = Catalog.TABLE.name();
  private static final String FAMILY = Catalog.TABLE.families().get(0).name();
  private static final byte[] MARK_ROW = "#swept".getBytes(UTF_8);
  private static final String MARK = "until";
  private static final int ROWS_PER_SEARCH = 1024;

  private final Storage storage;
  private final Catalog catalog;
  private final Packer packer;

  /** The arrival up to which the last sweep of this process looked. */
  private long seenUntil = -1;

  Sweep(Storage storage, Catalog catalog, Packer packer) {
    this.storage = storage;
    this.catalog = catalog;
    this.packer = packer;
  }

  /**
   * Finds the rows that have changed since the last sweep and have many segments to merge.
   *
   * @param pack is given a few rows at a time, with the settled time for {@link Packer#pack}. No
   *     scanner is open meanwhile, so it may rest
   */
  public void ordinary(int minSegments, ObjLongConsumer<List<byte[]>> pack) {
    long settled = packer.settle();
    search(Math.max(seenUntil, mark()) + 1, minSegments, rows -> pack.accept(rows, settled));
    seenUntil = settled;
  }

  /**
   * Finds every row worth packing that has changed since the last thorough sweep by any process,
   * and those with expired readings.
   */
  public void thorough(ObjLongConsumer<List<byte[]>> pack) {
    long settled = packer.settle();
    Consumer<List<byte[]>> found = rows -> pack.accept(rows, settled);
    boolean changed = search(mark() + 1, 1, found);
    for (List<RowRange> ranges : Lists.partition(expiredRanges(), ROWS_PER_SEARCH)) {
      offer(ranges, 1, found);
    }
    // An empty store stays empty, so that a backup can be restored into it.
    if (changed) {
      Cell mark = Cell.of(FAMILY, MARK, Long.toString(settled).getBytes(UTF_8));
      storage.write(TABLE, List.of(RowChange.put(MARK_ROW, List.of(mark))));
    }
    seenUntil = settled;
  }

  /** Returns whether any row has a cell that is stamped at or after {@code since}. */
  private boolean search(long since, int minSegments, Consumer<List<byte[]>> found) {
    CellQuery recent = SeriesTable.READINGS_ONLY.withSince(since).rowKeysOnly();
    byte[] from = {};
    List<RowRange> rows;
    do {
      RowScan scan =
          RowScan.of(List.of(new RowRange(from, new byte[0])), recent).withLimit(ROWS_PER_SEARCH);
      rows =
          storage
              .scan(SeriesTable.NAME, scan)
              .map(StoredRow::key)
              .map(key -> new RowRange(key, RowRange.after(key)))
              .toList();
      if (!rows.isEmpty()) {
        offer(rows, minSegments, found);
        from = rows.get(rows.size() - 1).stop();
      }
    } while (rows.size() == ROWS_PER_SEARCH);
    return from.length > 0;
  }

  private void offer(List<RowRange> ranges, int minSegments, Consumer<List<byte[]>> found) {
    packer.pending(ranges, minSegments).toList().forEach(found);
  }

  private List<RowRange> expiredRanges() {
    LongSupplier now = Suppliers.memoize(storage::now)::get;
    return catalog
        .list("")
        .filter(series -> series.expiredBefore(now) > Nanos.of(Nanos.MIN))
        .map(
            series ->
                new RowRange(
                    SeriesTable.rowsOf(series.name()).start(),
                    RowRange.after(
                        SeriesTable.rowKey(series.name(), Bucket.HOUR, series.expiredBefore(now)))))
        .toList();
  }

  private long mark() {
    return storage
        .get(TABLE, List.of(MARK_ROW), CellQuery.LATEST)
        .get(0)
        .latest(FAMILY, MARK)
        .map(cell -> Longs.tryParse(new String(cell.value(), UTF_8)))
        .orElse(-1L);
  }
}
