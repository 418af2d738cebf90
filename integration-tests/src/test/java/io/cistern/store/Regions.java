package io.cistern.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.hbase.HBaseStorage;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;

/** Flushes, compacts and splits one table on the shared cluster, and waits until that is done. */
record Regions(HBaseStorage storage, String table) {
  private static final long TIMEOUT_MILLIS = 120_000;

  private interface Action {
    void on(HRegion region) throws IOException;
  }

  void flush() {
    each(region -> region.flush(true));
  }

  void compact() {
    each(
        region -> {
          region.waitForFlushesAndCompactions();
          region.compact(true);
          for (HStore family : region.getStores()) {
            family.closeAndArchiveCompactedFiles();
          }
        });
  }

  /** Splits between two rows of a container whose name begins so; false if none has two rows. */
  boolean splitInside(String container) {
    RowScan scan =
        RowScan.of(List.of(RowRange.prefix(container.getBytes(UTF_8))), CellQuery.LATEST);
    List<String> keys = storage.scan(table, scan).map(row -> new String(row.key(), UTF_8)).toList();
    for (int i = Math.max(1, keys.size() / 2); i < keys.size(); i++) {
      String key = keys.get(i);
      if (keys.get(i - 1).startsWith(key.substring(0, key.indexOf('#') + 1))) {
        splitAt(key.getBytes(UTF_8));
        return true;
      }
    }
    return false;
  }

  private void splitAt(byte[] key) {
    TableName name = storage.tableName(table);
    try (Admin admin = storage.connection().getAdmin()) {
      SharedCluster.hbase()
          .waitFor(
              TIMEOUT_MILLIS,
              () -> {
                if (admin.getRegions(name).stream()
                    .anyMatch(r -> Arrays.equals(r.getStartKey(), key))) {
                  return true;
                }
                HRegion region =
                    all().stream()
                        .filter(r -> r.getRegionInfo().containsRow(key))
                        .findFirst()
                        .orElseThrow();
                if (region.isSplittable()) {
                  admin.splitRegionAsync(region.getRegionInfo().getRegionName(), key).get();
                } else {
                  compact(); // it still refers to its parent's files
                }
                return false;
              });
    } catch (Exception e) {
      throw new IllegalStateException("Cannot split " + name, e);
    }
  }

  private List<HRegion> all() {
    return SharedCluster.hbase().getMiniHBaseCluster().getRegions(storage.tableName(table));
  }

  private void each(Action action) {
    try {
      for (HRegion region : all()) {
        action.on(region);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
