package io.cistern.internal.storage;

import io.cistern.Cursor;
import java.util.List;
import java.util.Optional;

/**
 * Sorted tables of versioned cells, with HBase's behaviour. Implementations are thread-safe.
 *
 * <p>A table name without a colon is in the store's own namespace; {@code default:school} names any
 * other. Failures are {@link io.cistern.CisternException}s: {@link io.cistern.StorageException} for
 * a read without an answer, and {@link io.cistern.OutcomeUnknownException} for a write without one.
 *
 * <p>The cells of a write that ask for it get one stamp from the store's clock, which never goes
 * back. They keep that stamp however often the write is retried.
 */
public interface Storage extends AutoCloseable {
  /** Creates the table unless it exists. Safe when several clients do so at once. */
  void createTable(TableSpec table);

  Optional<TableSpec> describeTable(String table);

  /** Adds the families that the table lacks, and sets the version counts of the others. */
  void alterTable(TableSpec table);

  void dropTable(String table);

  /** Reads rows in one round of requests: one result for each key, empty if the row is absent. */
  List<StoredRow> get(String table, List<byte[]> keys, CellQuery cells);

  /**
   * Scans whole rows. Many ranges are one skip-scan, not a scan each. Each row is as it was at one
   * moment since the call, however long the reader pauses.
   */
  Cursor<StoredRow> scan(String table, RowScan scan);

  /**
   * Applies changes durably, in one round of requests. Each change is atomic; the list is not, and
   * changes to one row apply in no stated order. Each element is read once, on any thread, so a
   * view that computes them lets that overlap with the writing.
   */
  void write(String table, List<RowChange> changes);

  /**
   * Applies each change, atomically and durably, if its condition holds, and returns which did. Its
   * stamp is later than that of the conditional change before it, so each keeps its version. After
   * a lost reply HBase may report false for a change that applied, so write a unique token and look
   * for it when that matters.
   */
  boolean[] writeIf(String table, List<ConditionalChange> changes);

  /** Fails if writes are refused because the disk is full, as far as a client can know that. */
  default void checkRoom() {}

  /**
   * Returns the time of day in epoch milliseconds, on a server's clock. It may step back, so it is
   * no as-of time.
   */
  long now();

  /**
   * Returns a time on the store's clock that is settled: every write acknowledged before the call
   * is stamped at or before it, and whatever lands after the call is stamped later. It waits for
   * the writes that are in flight.
   */
  long settle();

  @Override
  void close();
}
