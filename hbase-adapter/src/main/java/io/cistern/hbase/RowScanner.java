package io.cistern.hbase;

import com.google.common.collect.AbstractIterator;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.StoredRow;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;

/**
 * A scan that gives each row whole, however long its reader pauses and whatever moves or restarts.
 *
 * <p>When a server has forgotten a scanner, HBase's client quietly opens another at the old read
 * point. That one misses cells that were packed since, while those that they replaced may have been
 * compacted away. The only sign of it is the count of regions in the scan's metrics. So each HBase
 * scan here stays within one region, and if the count rises all the same, what it has fetched since
 * is thrown away and a new scan starts after the last row that was given out.
 */
final class RowScanner extends AbstractIterator<StoredRow> {
  private static final int MOST_RESTARTS_FOR_A_ROW = 20;

  private final Connection connection;
  private final TableName name;
  private final RegionStarts regions;
  private final RowScan scan;
  private Queue<List<RowRange>> groups;
  private @Nullable ResultScanner scanner;
  private byte @Nullable [] lastKey;
  private int given;

  /** The first piece of the next row, if it was needed to see that the last had ended. */
  private @Nullable Result ahead;

  /** The scanner has been reopened, so what it returns cannot be trusted. */
  private static final class Reopened extends IOException {
    Reopened() {
      super("its regions keep moving or restarting");
    }
  }

  RowScanner(Connection connection, TableName name, RegionStarts regions, RowScan scan) {
    this.connection = connection;
    this.name = name;
    this.regions = regions;
    this.scan = scan;
    this.groups = remaining();
  }

  @Override
  protected @Nullable StoredRow computeNext() {
    StoredRow row =
        given < scan.limit() ? HBaseErrors.reading(name, this::read).orElse(null) : null;
    if (row == null) {
      close();
      return endOfData();
    }
    given++;
    lastKey = row.key();
    if (row.cut()) {
      restart();
    }
    return row;
  }

  private Optional<StoredRow> read() throws IOException {
    for (int restarts = 0; scanner != null || !groups.isEmpty(); ) {
      try {
        StoredRow row = assemble(scanner != null ? scanner : open());
        if (row != null) {
          return Optional.of(row);
        }
        close();
      } catch (Reopened e) {
        if (++restarts > MOST_RESTARTS_FOR_A_ROW) {
          throw e;
        }
        regions.refresh(name);
        restart();
      }
    }
    return Optional.empty();
  }

  private ResultScanner open() throws IOException {
    RowScan rest = scan.limit() == Integer.MAX_VALUE ? scan : scan.withLimit(scan.limit() - given);
    try (Table table = connection.getTable(name)) {
      scanner = table.getScanner(Scans.of(groups.remove(), rest));
      return scanner;
    }
  }

  /** Joins the pieces in which a large row comes. */
  private @Nullable StoredRow assemble(ResultScanner source) throws IOException {
    Result piece = ahead != null ? ahead : fetch(source);
    ahead = null;
    if (piece == null) {
      return null;
    }
    byte[] key = piece.getRow();
    List<Cell> cells = new ArrayList<>(piece.size());
    long bytes = RowFetcher.addCells(piece, cells);
    while (piece.mayHaveMoreCellsInRow() && scan.cells().maxBytes() > 0) {
      if (bytes > scan.cells().maxBytes()) {
        return new StoredRow(key, cells, true);
      }
      piece = fetch(source);
      if (piece == null || !Arrays.equals(piece.getRow(), key)) {
        ahead = piece;
        break;
      }
      bytes += RowFetcher.addCells(piece, cells);
    }
    return new StoredRow(key, cells);
  }

  private static @Nullable Result fetch(ResultScanner source) throws IOException {
    Result piece = source.next();
    if (source.getScanMetrics().countOfRegions.get() > 1) {
      throw new Reopened();
    }
    return piece;
  }

  private void restart() {
    close();
    groups = remaining();
  }

  private Queue<List<RowRange>> remaining() {
    return new ArrayDeque<>(Scans.groups(scan, lastKey, regions.of(name)));
  }

  void close() {
    if (scanner != null) {
      scanner.close();
    }
    scanner = null;
    ahead = null;
  }
}
