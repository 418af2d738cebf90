package io.cistern.internal.series;

import io.cistern.column.Batch;
import io.cistern.column.Vector;
import io.cistern.segment.ColumnSketch;
import io.cistern.segment.ColumnSummary;
import io.cistern.segment.DecimalColumn;
import io.cistern.segment.Segment;
import io.cistern.segment.SegmentSummary;
import java.util.Optional;
import java.util.function.Supplier;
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
    /** Decodes the columns, and puts them beside the segment's {@link #times()}. */
    public Batch readings(long[] times) {
      return RowDecoder.naming(row, () -> columns.show(segment.decode(columns.stored(), times)));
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

    /** Returns the kept sketch of a column that has no {@link #decimals}, or makes one to keep. */
    public Optional<ColumnSketch> sketch(int position, Supplier<Vector> values) {
      return cached == null
          ? Optional.empty()
          : cached.sketch(columns.storedName(position), values);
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
