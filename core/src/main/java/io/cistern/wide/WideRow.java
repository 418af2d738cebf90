package io.cistern.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.StoredRow;
import io.cistern.internal.storage.TableSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One row of a {@link WideTable}. A column is {@code family:qualifier}. Thread-safe. */
public final class WideRow {
  private static final CellQuery KEPT = CellQuery.LATEST.withVersions(TableSpec.ALL_VERSIONS);

  private final WideTable table;
  private final byte[] key;

  WideRow(WideTable table, byte[] key) {
    this.table = table;
    this.key = key;
  }

  public void put(String column, String text) {
    put(column, text.getBytes(UTF_8));
  }

  public void put(String column, byte[] value) {
    putAll(Map.of(column, value));
  }

  /** Puts several columns atomically. */
  public void putAll(Map<String, byte[]> values) {
    List<Cell> cells = new ArrayList<>();
    values.forEach((column, value) -> cells.add(table.cellOf(column, value)));
    table.write(RowChange.put(key, cells));
  }

  /** Returns the newest version of each column. */
  public WideResult get() {
    return WideResult.of(table.read(key, CellQuery.LATEST));
  }

  /** Returns the row as it was. A column whose kept versions are all later is left out. */
  public WideResult asOf(Instant time) {
    // HBase's own time range would also find surplus versions, until a compaction discards them.
    Map<String, WideCell> newest = new LinkedHashMap<>();
    for (WideCell cell : WideResult.of(table.read(key, KEPT)).cells()) {
      if (!cell.time().isAfter(time)) {
        newest.putIfAbsent(cell.column(), cell);
      }
    }
    return new WideResult(key, List.copyOf(newest.values()));
  }

  /** Returns the kept versions of a column, oldest first. */
  public List<WideCell> history(String column) {
    return Lists.reverse(versionsOf(column, KEPT).cells()).stream().map(WideCell::of).toList();
  }

  /** Deletes every version of a column. */
  public void delete(String column) {
    table.erase(versionsOf(column, CellQuery.LATEST.withoutValues()));
  }

  /** Deletes every version of every column. */
  public void delete() {
    table.erase(table.read(key, CellQuery.LATEST.withoutValues()));
  }

  private StoredRow versionsOf(String column, CellQuery query) {
    Cell wanted = table.cellOf(column, new byte[0]);
    return new StoredRow(
        key,
        table.read(key, query.inFamilies(wanted.family())).cells().stream()
            .filter(cell -> Arrays.equals(cell.qualifier(), wanted.qualifier()))
            .toList());
  }
}
