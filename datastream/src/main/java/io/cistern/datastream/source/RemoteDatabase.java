package io.cistern.datastream.source;

import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import java.util.List;
import java.util.Map;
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

    /** Returns the tags and the columns of text, under names that no numeric column has. */
    List<String> textColumns();

    /** Returns whether the server knows the zone of the times, so that they arrive in UTC. */
    boolean holdsInstants();

    /**
     * Reads the first rows from {@code from} up to {@code to}, by their time as it is stored. Rows
     * without a value must be among them if the source's zone changes its offset. If the source's
     * rules need the order of writing, the rows of one time follow it, in the given direction.
     */
    Page fetch(long from, long to, List<String> columns, Order order, int limit);

    /** Returns the columns or tags that seem to tell series apart, and that no condition fixes. */
    List<String> seriesColumns(long from, long to);

    /** Groups the rows that have a value by some columns or tags. With none, they are one group. */
    List<Series> series(List<String> by, long from, long to);

    /** Fails if the server has more of these points where no read of the source reaches them. */
    void checkNothingIsHidden(long from, long to);
  }

  /**
   * The rows that agree in some columns or tags, with their first and last time as stored.
   *
   * @param labels the values that they agree in, without any that is NULL
   */
  record Series(Map<String, String> labels, long first, long last) {}

  /**
   * Rows in time order, with DOUBLE and STRING columns. A time may repeat.
   *
   * @param more whether the limit, or one of the server's, may have cut rows off
   */
  record Page(Batch rows, boolean more) {}

  /** Returns a batch without rows, for a page. */
  static Batch newBatch(List<String> columns, List<String> textColumns) {
    return new Batch(
        new long[0],
        columns.stream()
            .map(
                name ->
                    new Vector(
                        name, textColumns.contains(name) ? ColumnType.STRING : ColumnType.DOUBLE))
            .toList());
  }
}
