package io.cistern.series;

import io.cistern.TimeRange;
import io.cistern.catalog.Definition;
import io.cistern.column.ColumnType;
import io.cistern.segment.SegmentKey;
import io.cistern.segment.SeriesRow;
import io.cistern.segment.StoredSegment;
import io.cistern.segment.VersionLog;
import io.cistern.storage.Cell;
import io.cistern.storage.ConditionalChange;
import io.cistern.storage.RowChange;
import io.cistern.storage.StoredRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One atomic change that replaces a row's segments by packed ones, less a range of readings. It
 * deletes only the exact cells that it read, so writers go on beside it. Every rewrite consumes the
 * row's oldest segment and applies only while that is still there, so of two at once one fails, and
 * none outlives a drop.
 *
 * @param segmentsBefore how many segments it consumes
 * @param removed how many readings it leaves out
 */
record RowRewrite(ConditionalChange change, int segmentsBefore, long removed) {

  /**
   * Plans a rewrite of a row that was read with both its families.
   *
   * @param cutoff the last arrival to merge
   * @param removal the readings to leave out
   */
  static Optional<RowRewrite> plan(
      Definition series,
      StoredRow row,
      RowDecoder decoder,
      SegmentWriter writer,
      long cutoff,
      TimeRange removal) {
    NavigableMap<StoredSegment, Cell> merged = new TreeMap<>(StoredSegment.ARRIVAL_ORDER);
    List<StoredSegment> segments = new ArrayList<>();
    List<Cell> consumed = new ArrayList<>();
    decoder.forEachSegment(
        row,
        (cell, segment) -> {
          if (segment.isPacked() || segment.arrival() <= cutoff) {
            merged.put(segment, cell);
            segments.add(segment);
            consumed.add(cell);
          }
        });
    for (Cell cell : row.cells()) {
      if (cell.family().equals(SeriesTable.HISTORY)
          || decoder.arrival(cell, SegmentKey.parse(cell.qualifier())) == BulkLoads.ABORTED) {
        consumed.add(cell);
      }
    }
    if (consumed.isEmpty()) {
      return Optional.empty();
    }
    SeriesRow all = new SeriesRow(segments);
    Map<String, ColumnType> columns = all.columns();
    series.retiredNames().forEach(columns::remove);
    VersionLog log = all.replay(columns).build();
    long from = removal.fromNanos();
    long to = removal.toNanos();
    VersionLog kept = log.filter(version -> log.time(version) < from || log.time(version) >= to);
    Cell guard = merged.isEmpty() ? consumed.get(0) : merged.firstEntry().getValue();
    // Release 0.1.0 stamped a retried put anew, so a cell may hide an older copy of itself.
    RowChange change = new RowChange(row.key(), writer.packed(kept), consumed, true);
    return Optional.of(
        new RowRewrite(
            new ConditionalChange(guard.family(), guard.name(), guard.value(), change),
            segments.size(),
            log.between(from, to).current().size()));
  }

  /** Returns how many segments it leaves. */
  int segmentsAfter() {
    return change.change().puts().size() / 2;
  }
}
