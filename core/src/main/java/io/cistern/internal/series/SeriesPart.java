package io.cistern.internal.series;

import io.cistern.column.Batch;
import io.cistern.segment.ColumnSummary;
import io.cistern.segment.DecimalColumn;
import io.cistern.segment.Segment;
import io.cistern.segment.SegmentSummary;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive readings of one series, in the cheapest form that is right. Columns are numbered as
 * their read named them.
 */
public sealed interface SeriesPart {
  /** Returns the position of its read in the list that was asked for. */
  int index();

  /** A whole segment, of which only the summary was fetched. */
  record Summarized(int index, SegmentSummary summary, Projection columns) implements SeriesPart {
    /** Returns a column, unless it has nothing but nulls. */
    public @Nullable ColumnSummary column(int position) {
      return summary.column(columns.storedName(position));
    }
  }

  /** A whole segment that shares no instant with another, and is decoded only as far as asked. */
  record Encoded(
      int index,
      byte[] row,
      Segment segment,
      Projection columns,
      SegmentCache.@Nullable Entry cached)
      implements SeriesPart {
    public Batch readings() {
      return RowDecoder.naming(row, () -> columns.show(segment.decode(columns.stored())));
    }

    public long[] times() {
      return RowDecoder.naming(row, segment::times);
    }

    /** Does as {@link Segment#step}. */
    public long step() {
      return RowDecoder.naming(row, segment::step);
    }

    /** Does as {@link Segment#decimals}. */
    public @Nullable DecimalColumn decimals(int position) {
      String name = columns.storedName(position);
      return cached == null ? decode(position) : cached.decimals(name, () -> decode(position));
    }

    private @Nullable DecimalColumn decode(int position) {
      String name = columns.storedName(position);
      return RowDecoder.naming(row, () -> segment.decimals(name, columns.type(position)))
          .orElse(null);
    }
  }

  /** Readings that were merged from their versions, or cut to the range. There may be none. */
  record Decoded(int index, Batch readings) implements SeriesPart {}
}
