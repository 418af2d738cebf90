package io.cistern.hbase;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;

/**
 * Counts the cells that packing has replaced in each region, and compacts a region once they are a
 * good part of it. The bytes rewritten are so in proportion to the packing done, however much
 * history a region holds. Use it from one thread.
 */
final class CompactionDebt {
  /** A segment of one reading and its delete marker, in a file. */
  private static final long BYTES_PER_SEGMENT = 100;

  private static final int MOST_BYTES_REWRITTEN_PER_BYTE_FREED = 4;

  private final Connection connection;
  private final TableName table;
  private final Map<byte[], Long> bytesByRegion = new TreeMap<>(Arrays::compareUnsigned);

  CompactionDebt(Connection connection, TableName table) {
    this.connection = connection;
    this.table = table;
  }

  /** Notes that these rows had so many segments replaced between them. */
  void add(List<byte[]> rows, long segments) {
    HBaseErrors.reading(
        table,
        () -> {
          try (RegionLocator regions = connection.getRegionLocator(table)) {
            for (byte[] row : rows) {
              byte[] region = regions.getRegionLocation(row).getRegion().getRegionName();
              bytesByRegion.merge(region, segments * BYTES_PER_SEGMENT / rows.size(), Long::sum);
            }
          }
          return table;
        });
  }

  /** Compacts the regions where that is worth it, and returns how many those were. */
  int compactWhereDue() {
    return bytesByRegion.isEmpty() ? 0 : HBaseErrors.writing(table, this::compact);
  }

  private int compact() throws IOException, InterruptedException {
    int compacted = 0;
    try (Admin admin = connection.getAdmin()) {
      Map<byte[], Double> sizes = new TreeMap<>(Arrays::compareUnsigned);
      for (ServerName server : admin.getRegionServers()) {
        for (RegionMetrics region : admin.getRegionMetrics(server, table)) {
          sizes.put(region.getRegionName(), region.getStoreFileSize().get(Size.Unit.BYTE));
        }
      }
      // A region that has split is compacted by HBase itself.
      bytesByRegion.keySet().retainAll(sizes.keySet());
      for (Map.Entry<byte[], Double> region : sizes.entrySet()) {
        long debt = bytesByRegion.getOrDefault(region.getKey(), 0L);
        if (debt > 0 && debt * MOST_BYTES_REWRITTEN_PER_BYTE_FREED >= region.getValue()) {
          bytesByRegion.remove(region.getKey());
          Compaction.runOnRegion(admin, region.getKey());
          compacted++;
        }
      }
    }
    return compacted;
  }
}
