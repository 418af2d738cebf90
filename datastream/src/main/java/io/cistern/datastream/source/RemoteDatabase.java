package io.cistern.datastream.source;

import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A database server outside Cistern. Thread-safe. */
public interface RemoteDatabase extends AutoCloseable {
  /** Looks a table up. */
  RemoteTable open(Source.External source);

  @Override
  void close();

  /** The rows of a table that meet a source's conditions. */
  interface RemoteTable {
    /** As {@link PointSource#columns()}. */
    Optional<Set<String>> columns();

    /** Returns the column that rises as rows are written, if one is known. */
    Optional<String> sequence();

    /** Reads the first rows from {@code from} up to {@code to}, by their time as it is stored. */
    Page fetch(long from, long to, List<String> columns, Order order, int limit);
  }

  /**
   * Rows in time order, with DOUBLE columns. A time may repeat.
   *
   * @param more whether the limit, or one of the server's, may have cut rows off
   */
  record Page(Batch rows, boolean more) {}

  /** Returns a batch without rows, for a page. */
  static Batch newBatch(List<String> columns) {
    return new Batch(
        new long[0], columns.stream().map(name -> new Vector(name, ColumnType.DOUBLE)).toList());
  }
}
