package io.cistern.container;

import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Readings keyed by their instant. Values are never overwritten: a second value for an instant is a
 * new version, and a null replaces nothing. Thread-safe.
 */
public interface TimeSeries<R> {
  ContainerInfo info();

  void put(R reading);

  /** Puts many readings in one round of requests. Every one is checked before any is written. */
  void putAll(Iterable<? extends R> readings);

  Optional<R> get(Instant time);

  Optional<R> nearest(Instant time, Nearest which);

  Cursor<R> scan(TimeRange range);

  Cursor<R> scan(TimeRange range, Order order);

  /**
   * Scans the given columns into primitive arrays, which is many times faster than an object for
   * each reading. No batch is empty, and rows are in the given order within and across batches.
   */
  Cursor<Batch> batches(TimeRange range, List<String> columns, Order order);

  /** Returns every version of one reading, oldest first. */
  List<Version<R>> history(Instant time);

  /** Returns a read-only view of what had arrived by the given time. */
  TimeSeries<R> asOf(Instant arrival);

  /** Removes the readings in the range for good, with their history, and returns their count. */
  long remove(TimeRange range);
}
