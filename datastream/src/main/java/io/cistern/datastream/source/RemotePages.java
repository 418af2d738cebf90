package io.cistern.datastream.source;

import com.google.common.collect.AbstractIterator;
import io.cistern.Order;
import io.cistern.column.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range of a remote table, a page at a time, with no connection held in between. Pages start
 * small, for readers that want few points, and the rows of one stored time stay in one page.
 */
final class RemotePages extends AbstractIterator<Batch> {
  private static final int FIRST_ROWS = 1024;
  private static final int MAX_VALUES = 1 << 18;

  private final RemoteDatabase.RemoteTable table;
  private final Source source;
  private final List<String> columns;
  private final Order order;
  private long from;
  private long to;
  private int limit = FIRST_ROWS;

  RemotePages(
      RemoteDatabase.RemoteTable table,
      Source source,
      long from,
      long to,
      List<String> columns,
      Order order) {
    this.table = table;
    this.source = source;
    this.from = from;
    this.to = to;
    this.columns = columns;
    this.order = order;
  }

  @Override
  protected @Nullable Batch computeNext() {
    if (from >= to) {
      return endOfData();
    }
    RemoteDatabase.Page page = table.fetch(from, to, columns, order, limit);
    limit = Math.max(FIRST_ROWS, Math.min(limit * 8, MAX_VALUES / (columns.size() + 1)));
    Batch rows = page.rows();
    if (!page.more() || rows.isEmpty()) {
      from = to;
      return rows.isEmpty() ? endOfData() : rows;
    }
    long last = rows.time(rows.size() - 1);
    int whole = rows.size();
    while (whole > 0 && rows.time(whole - 1) == last) {
      whole--;
    }
    if (whole == 0) {
      throw DistinctRows.severalValues(source, last);
    }
    if (order == Order.ASCENDING) {
      from = last;
    } else {
      to = last + 1;
    }
    return rows.slice(0, whole);
  }
}
