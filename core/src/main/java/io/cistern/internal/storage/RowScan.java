package io.cistern.internal.storage;

import io.cistern.Order;
import java.util.List;

/**
 * A scan of row ranges. The ranges may come in any order and overlap; each row comes once. No
 * ranges, or a range that stops at or before its start, match no rows.
 *
 * @param limit the most rows to return
 * @param pageRows the most rows to fetch at a time: few when the caller will probably stop early
 */
public record RowScan(
    List<RowRange> ranges, CellQuery cells, Order order, int limit, int pageRows) {
  public static RowScan of(List<RowRange> ranges, CellQuery cells) {
    return new RowScan(ranges, cells, Order.ASCENDING, Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  public RowScan withOrder(Order direction) {
    return new RowScan(ranges, cells, direction, limit, pageRows);
  }

  public RowScan withLimit(int rows) {
    return new RowScan(ranges, cells, order, rows, pageRows);
  }

  public RowScan withPageRows(int rows) {
    return new RowScan(ranges, cells, order, limit, rows);
  }
}
