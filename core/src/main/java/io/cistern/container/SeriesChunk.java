package io.cistern.container;

import io.cistern.column.Batch;

/** One stored row's share of a {@link SeriesRead}. */
public interface SeriesChunk {
  /** Returns the position of its read in the list that was asked for. */
  int index();

  /**
   * Decodes the readings: oldest first, one row for each instant, with the columns in the order
   * asked for. There may be none.
   *
   * @throws io.cistern.CorruptStoreException if the row is damaged; the scan can go on
   */
  Batch readings();
}
