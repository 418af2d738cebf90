package io.cistern.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Lists;
import io.cistern.Cursor;
import io.cistern.storage.Cell;
import io.cistern.storage.CellQuery;
import io.cistern.storage.RowRange;
import io.cistern.storage.RowScan;
import io.cistern.storage.StoredRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.jspecify.annotations.Nullable;

/** Gets and scans. */
final class Reads {
  private static final int GETS_PER_REQUEST = 2000;
  private static final int GET_LANES = 4;

  private final Connection connection;
  private final Lanes lanes;

  Reads(Connection connection, Lanes lanes) {
    this.connection = connection;
    this.lanes = lanes;
  }

  List<StoredRow> get(TableName name, List<byte[]> keys, CellQuery query) {
    if (keys.size() <= GETS_PER_REQUEST) {
      return keys.isEmpty() ? List.of() : Failures.reading(name, () -> request(name, keys, query));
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
    List<Get> gets = new ArrayList<>(keys.size());
    for (byte[] key : keys) {
      Get get = new Get(key).readVersions(query.versions()).setTimeRange(0, Scans.timeLimit(query));
      query.families().forEach(family -> get.addFamily(family.getBytes(UTF_8)));
      gets.add(query.keysOnly() ? get.setFilter(new KeyOnlyFilter()) : get);
    }
    try (Table table = connection.getTable(name)) {
      // The client sends a list of one as a plain get.
      Result[] results = table.get(gets);
      List<StoredRow> rows = new ArrayList<>(results.length);
      for (int i = 0; i < results.length; i++) {
        rows.add(row(keys.get(i), results[i]));
      }
      return rows;
    }
  }

  Cursor<StoredRow> scan(TableName name, RowScan scan) {
    List<List<RowRange>> groups = scan.limit() <= 0 ? List.of() : Scans.groups(scan);
    return Cursor.<List<RowRange>>of(groups)
        .flatMap(ranges -> Failures.reading(name, () -> open(name, Scans.of(ranges, scan))))
        .limit(Math.max(0, scan.limit()));
  }

  private Cursor<StoredRow> open(TableName name, Scan scan) throws IOException {
    ResultScanner scanner;
    try (Table table = connection.getTable(name)) {
      scanner = table.getScanner(scan);
    }
    Iterator<StoredRow> rows =
        new AbstractIterator<>() {
          @Override
          protected @Nullable StoredRow computeNext() {
            return Failures.reading(name, () -> Optional.ofNullable(scanner.next()))
                .map(result -> row(result.getRow(), result))
                .orElseGet(this::endOfData);
          }
        };
    return Cursor.of(rows, scanner::close);
  }

  private static StoredRow row(byte[] key, Result result) {
    if (result.isEmpty()) {
      return new StoredRow(key, List.of());
    }
    List<Cell> cells = new ArrayList<>(result.size());
    byte[] familyBytes = {};
    String family = "";
    for (org.apache.hadoop.hbase.Cell cell : result.rawCells()) {
      if (!CellUtil.matchingFamily(cell, familyBytes)) {
        familyBytes = CellUtil.cloneFamily(cell);
        family = new String(familyBytes, UTF_8);
      }
      cells.add(
          new Cell(
              family,
              CellUtil.cloneQualifier(cell),
              cell.getTimestamp(),
              CellUtil.cloneValue(cell)));
    }
    return new StoredRow(key, cells);
  }
}
