package io.cistern.internal.series;

import io.cistern.column.Nanos;
import io.cistern.container.SeriesRead;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.StoredRow;
import java.util.function.LongSupplier;

/** A read with its container found, and its range cut to what has not expired. */
record ReadPlan(int index, Definition series, SeriesRead read, long from, long to) {
  static ReadPlan of(int index, Definition series, SeriesRead read, LongSupplier now) {
    long from = Math.max(read.range().fromNanos(), series.expiredBefore(now));
    return new ReadPlan(index, series, read, from, read.range().toNanos());
  }

  boolean isEmpty() {
    return from >= to;
  }

  RowRange rows() {
    return SeriesTable.rows(series.info(), from, to);
  }

  long asOf() {
    return asOf(read);
  }

  static long asOf(SeriesRead read) {
    return read.asOf()
        .map(time -> Math.floorDiv(Nanos.of(time), Nanos.PER_MILLI))
        .orElse(Long.MAX_VALUE);
  }

  /** A series that changed to shorter rows after the read began has such rows among its own. */
  boolean owns(StoredRow row) {
    return SeriesTable.bucketOf(row.key()) == series.info().bucket();
  }

  /** Returns whether the range holds both of two times. */
  boolean holds(long first, long last) {
    return first >= from && last < to;
  }
}
