package io.cistern.hbase;

import com.google.common.collect.ImmutableSortedSet;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;

/** Where the regions of each table began when this client last looked. Thread-safe. */
final class RegionStarts {
  private static final NavigableSet<byte[]> UNKNOWN = sorted(new byte[0][]);

  private final Connection connection;
  private final Map<TableName, NavigableSet<byte[]>> known = new ConcurrentHashMap<>();

  RegionStarts(Connection connection) {
    this.connection = connection;
  }

  /** Sends no request: until the first refresh, a table is taken to be one region. */
  NavigableSet<byte[]> of(TableName table) {
    return known.getOrDefault(table, UNKNOWN);
  }

  void refresh(TableName table) throws IOException {
    try (RegionLocator locator = connection.getRegionLocator(table)) {
      known.put(table, sorted(locator.getStartKeys()));
    }
  }

  private static NavigableSet<byte[]> sorted(byte[][] keys) {
    return ImmutableSortedSet.<byte[]>copyOf(Arrays::compareUnsigned, Arrays.asList(keys));
  }
}
