package io.cistern.internal.series;

import io.cistern.column.Batch;
import io.cistern.internal.catalog.Definition;

/** Readings for one stored row: in time order, under their stored column names. */
record RowWrite(Definition series, byte[] key, Batch readings) {
  long from() {
    return readings.time(0);
  }

  long to() {
    return readings.time(readings.size() - 1) + 1;
  }
}
