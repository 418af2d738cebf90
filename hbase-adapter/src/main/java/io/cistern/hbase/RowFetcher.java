package io.cistern.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.cistern.Cursor;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.StoredRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;

/** Gets and scans. */
final class RowFetcher {
  private static final int GETS_PER_REQUEST = 2000;
  private static final int GET_LANES = 4;

  /**
   * A get cannot stop at a size, so one with a limit stops here, and a scan reads the row again.
   */
  private static final int CELLS_PER_LIMITED_GET = 256;

  private final Connection connection;
  private final RegionStarts regions;
  private final ParallelRequests lanes;

  RowFetcher(Connection connection, ParallelRequests lanes) {
    this.connection = connection;
    this.lanes = lanes;
    this.regions = new RegionStarts(connection);
  }

  List<StoredRow> get(TableName name, List<byte[]> keys, CellQuery query) {
    if (keys.size() <= GETS_PER_REQUEST) {
      return keys.isEmpty()
          ? List.of()
          : HBaseErrors.reading(name, () -> request(name, keys, query));
    }
    List<List<byte[]>> parts = Lists.partition(keys, GETS_PER_REQUEST);
    Map<Integer, List<StoredRow>> found = new ConcurrentSkipListMap<>();
    lanes.forEach(
        IntStream.range(0, parts.size()).boxed().toList(),
        GET_LANES,
        part -> found.put(part, get(name, parts.get(part), query)));
    return found.values().stream().flatMap(List::stream).toList();
  }

  private List<StoredRow> request(TableName name, List<byte[]> keys, CellQuery query)
      throws IOException {
    boolean limited = query.maxBytes() < Long.MAX_VALUE;
    List<Get> gets = new ArrayList<>(keys.size());
    for (byte[] key : keys) {
      Get get =
          new Get(key)
              .readVersions(query.versions())
              .setTimeRange(query.since(), Scans.timeLimit(query));
      query.families().forEach(family -> get.addFamily(family.getBytes(UTF_8)));
      Scans.filter(query, List.of()).ifPresent(get::setFilter);
      gets.add(limited ? get.setMaxResultsPerColumnFamily(CELLS_PER_LIMITED_GET) : get);
    }
    Result[] results;
    try (Table table = connection.getTable(name)) {
      // The client sends a list of one as a plain get.
      results = table.get(gets);
    }
    List<StoredRow> rows = new ArrayList<>(results.length);
    for (int i = 0; i < results.length; i++) {
      byte[] key = keys.get(i);
      List<Cell> cells = new ArrayList<>(results[i].size());
      addCells(results[i], cells);
      if (limited && cells.size() >= CELLS_PER_LIMITED_GET) {
        RowScan again = RowScan.of(List.of(new RowRange(key, RowRange.after(key))), query);
        rows.add(scan(name, again).first().orElse(new StoredRow(key, List.of())));
      } else {
        rows.add(new StoredRow(key, cells));
      }
    }
    return rows;
  }

  Cursor<StoredRow> scan(TableName name, RowScan scan) {
    RowScanner rows = new RowScanner(connection, name, regions, scan);
    return Cursor.of(rows, rows::close);
  }

  /** Adds the cells of a result to a list, and returns their size. */
  static long addCells(Result result, List<Cell> cells) {
    if (result.isEmpty()) {
      return 0;
    }
    long bytes = 0;
    byte[] familyBytes = {};
    String family = "";
    for (org.apache.hadoop.hbase.Cell cell : result.rawCells()) {
      if (!CellUtil.matchingFamily(cell, familyBytes)) {
        familyBytes = CellUtil.cloneFamily(cell);
        family = new String(familyBytes, UTF_8);
      }
      Cell copy =
          new Cell(
              family,
              CellUtil.cloneQualifier(cell),
              cell.getTimestamp(),
              CellUtil.cloneValue(cell));
      cells.add(copy);
      bytes += copy.size();
    }
    return bytes;
  }
}
