package io.cistern.datastream.source;

import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Stored points, of any kind of {@link Source}. */
public interface PointSource {
  /**
   * Returns the numeric columns, in a set that compares names as the source does. Nothing is known
   * of an InfluxDB measurement before its first point.
   *
   * @throws CisternException if the address is wrong
   */
  Optional<Set<String>> columns();

  /** Reads numeric columns: at most one row for each instant, in order, and no empty batch. */
  Cursor<Batch> read(TimeRange range, List<String> columns, Order order);
}
