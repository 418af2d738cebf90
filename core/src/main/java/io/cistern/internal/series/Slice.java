package io.cistern.internal.series;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.segment.SeriesRows;
import io.cistern.segment.VersionLog;
import java.util.Map;

/**
 * All that a series holds from {@code from} up to, but without, {@code to}, with its history.
 *
 * @param key the row to name if it is damaged
 */
record Slice(byte[] key, SeriesRows segments, long from, long to) {
  Batch read(Map<String, ColumnType> columns, long asOf) {
    Batch all = RowDecoder.naming(key, () -> segments.read(columns, asOf));
    return all.slice(all.firstAtOrAfter(from), all.firstAtOrAfter(to));
  }

  VersionLog versions(Map<String, ColumnType> columns) {
    return RowDecoder.naming(key, () -> segments.replay(columns).build()).between(from, to);
  }
}
