package io.cistern.internal.series;

import io.cistern.container.Bucket;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.StoredRow;
import io.cistern.segment.Segment;

/** When a stored row is too large to be fetched and decoded in one piece. */
final class RowSize {
  /** A month of a reading every 30 s is about 90,000, and so is a day of one a second. */
  static final int MOST_READINGS = 250_000;

  static final long MOST_BYTES = 8 << 20;

  /** How many rows of unknown size to fetch at once. */
  static final int ROWS_AT_A_TIME = 16;

  /** A row's segments, unless they are too many. */
  static final CellQuery SEGMENTS = SeriesTable.READINGS_ONLY.withMaxBytes(MOST_BYTES);

  /** The same with their history cells. */
  static final CellQuery WITH_HISTORY = CellQuery.LATEST.withMaxBytes(MOST_BYTES);

  private RowSize() {}

  /** Returns whether a row must be read an hour at a time, or fetched again if it is an hour's. */
  static boolean isLarge(StoredRow row) {
    return row.cut()
        || (readings(row) > MOST_READINGS && SeriesTable.bucketOf(row.key()) != Bucket.HOUR);
  }

  /** Returns whether a row that was read whole might not be with a limit. */
  static boolean mayBeCut(StoredRow row) {
    return row.cells().stream().mapToLong(Cell::size).sum() > MOST_BYTES;
  }

  /** Counts the readings in the cells at hand, an instant once for each segment that has it. */
  static long readings(StoredRow row) {
    long readings = 0;
    for (Cell cell : row.cells()) {
      readings += cell.family().equals(SeriesTable.READINGS) ? Segment.peekRows(cell.value()) : 0;
    }
    return readings;
  }
}
