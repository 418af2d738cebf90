package io.cistern.hbase;

import com.google.common.base.Stopwatch;
import io.cistern.container.Store;
import io.cistern.internal.series.SeriesTable;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.UnknownRegionException;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.NoServerForRegionException;
import org.apache.hadoop.hbase.client.RegionInfo;

/**
 * Makes HBase drop the cells that packing replaced. Until then they fill the disk, and every read
 * of a packed row steps over them and their delete markers.
 */
public final class Compaction {
  private static final Duration POLL = Duration.ofMillis(100);

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private Compaction() {}

  /** Flushes and major-compacts the table of readings, and returns when that is done. */
  public static void run(Store store) {
    HBaseStorage storage = store.unwrap(HBaseStorage.class);
    TableName table = storage.tableName(SeriesTable.NAME);
    HBaseErrors.writing(
        table,
        () -> {
          try (Admin admin = storage.connection().getAdmin()) {
            run(admin, table);
            return table;
          }
        });
  }

  /** Flushes and major-compacts any table, and returns when that is done. */
  public static void run(Admin admin, TableName table) throws IOException, InterruptedException {
    // A compaction that the flush set off would keep its files out of the major one.
    flush(admin, table);
    admin.majorCompact(table);
    awaitIdle(() -> admin.getCompactionState(table));
  }

  /** Flushes and major-compacts one region, and returns when that is done. */
  static void runOnRegion(Admin admin, byte[] region) throws IOException, InterruptedException {
    admin.flushRegion(region);
    awaitIdle(() -> admin.getCompactionStateForRegion(region));
    admin.majorCompactRegion(region);
    awaitIdle(() -> admin.getCompactionStateForRegion(region));
  }

  /**
   * Flushes each region that is not being flushed already, and waits for compactions. HBase 2.6.1's
   * procedure for a whole table can hang for good on such a region, and then keeps the table from
   * being altered or disabled.
   */
  public static void flush(Admin admin, TableName table) throws IOException, InterruptedException {
    for (RegionInfo region : admin.getRegions(table)) {
      try {
        admin.flushRegion(region.getRegionName());
      } catch (NotServingRegionException | NoServerForRegionException closed) {
        // It is splitting or moving, and a region is flushed as it closes.
      }
    }
    awaitIdle(() -> admin.getCompactionState(table));
  }

  /**
   * HBase cannot tell a compaction's state while a region is moving or down, so that is waited out.
   */
  private static void awaitIdle(HBaseErrors.Call<CompactionState> state)
      throws IOException, InterruptedException {
    Stopwatch unanswered = Stopwatch.createStarted();
    while (true) {
      try {
        if (state.run() == CompactionState.NONE) {
          return;
        }
        unanswered.reset().start();
      } catch (UnknownRegionException | TableNotFoundException gone) {
        throw gone;
      } catch (IOException | RuntimeException e) {
        if (unanswered.elapsed().compareTo(PATIENCE) > 0) {
          throw new IOException("a region stays offline, so the table cannot be compacted yet", e);
        }
      }
      Thread.sleep(POLL.toMillis());
    }
  }
}
