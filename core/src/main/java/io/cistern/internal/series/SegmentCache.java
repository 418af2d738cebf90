package io.cistern.internal.series;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.RemovalNotification;
import io.cistern.column.Vector;
import io.cistern.internal.number.Numbers;
import io.cistern.segment.ColumnSketch;
import io.cistern.segment.DecimalColumn;
import io.cistern.segment.Segment;
import io.cistern.segment.SegmentKey;
import io.cistern.segment.SegmentSummary;
import io.cistern.segment.StoredSegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The segments that queries have lately fetched. A query still reads each row's keys, and they
 * alone say which segments count; since no key is ever given to other readings, nothing here can be
 * out of date. Thread-safe.
 *
 * <p>A full cache takes no more until some segments have lain unused. Queries are scans, and one
 * that pushed the oldest out would never find what it needs.
 */
final class SegmentCache {
  private static final int SHARE_OF_HEAP = 16;
  private static final Duration UNUSED = Duration.ofMinutes(10);

  /** About the size of a key and of the objects around a segment, and the same for a column. */
  private static final int ENTRY_BYTES = 800;

  private static final int COLUMN_BYTES = 200;

  /** A segment, and those of its columns that were decoded since it was first found here. */
  static final class Entry {
    private final Segment segment;
    private final long bytes;
    private final Map<String, DecimalColumn> columns = new ConcurrentHashMap<>(2);
    private final Map<String, Optional<ColumnSketch>> sketches = new ConcurrentHashMap<>(2);

    private Entry(Segment segment) {
      this.segment = segment;
      // Room for every column is taken at once: compact or sketched, a little over two bytes a row.
      long column = COLUMN_BYTES + segment.rows() * 17L / 8;
      bytes = ENTRY_BYTES + segment.bytes() + segment.columns().size() * column;
    }

    Segment segment() {
      return segment;
    }

    @Nullable DecimalColumn decimals(String storedName, Supplier<@Nullable DecimalColumn> decode) {
      DecimalColumn kept = columns.get(storedName);
      if (kept != null) {
        return kept;
      }
      DecimalColumn decoded = decode.get();
      DecimalColumn compact = decoded == null ? null : decoded.compact();
      if (compact != null) {
        columns.put(storedName, compact);
      }
      return decoded;
    }

    Optional<ColumnSketch> sketch(String storedName, Supplier<Vector> decode) {
      return sketches.computeIfAbsent(storedName, absent -> sketchOf(decode.get()));
    }

    private static Optional<ColumnSketch> sketchOf(Vector values) {
      if (values.hasNulls()) {
        return Optional.empty();
      }
      double[] numbers = new double[values.size()];
      Arrays.setAll(numbers, row -> Numbers.get(values, row));
      return ColumnSketch.of(numbers);
    }
  }

  private record Name(byte[] row, SegmentKey key) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Name name && Arrays.equals(row, name.row) && key.equals(name.key);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(row) + key.hashCode();
    }
  }

  private final AtomicLong room;
  private final Cache<Name, Entry> entries;

  SegmentCache() {
    this(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP, CacheBuilder.newBuilder());
  }

  SegmentCache(long bytes, CacheBuilder<Object, Object> builder) {
    room = new AtomicLong(bytes);
    entries = builder.expireAfterAccess(UNUSED).removalListener(this::removed).build();
  }

  @Nullable Entry find(byte[] row, SegmentKey key) {
    return entries.getIfPresent(new Name(row, key));
  }

  /** Keeps a segment that has a summary, if it is large enough to matter and there is room. */
  void offer(byte[] row, StoredSegment stored) {
    if (stored.segment().rows() < SegmentSummary.LEAST_ROWS) {
      return;
    }
    Entry entry = RowDecoder.naming(row, () -> new Entry(stored.segment()));
    if (room.addAndGet(-entry.bytes) >= 0) {
      entries.put(new Name(row, stored.key()), entry);
    } else {
      room.addAndGet(entry.bytes);
      entries.cleanUp();
    }
  }

  private void removed(RemovalNotification<Name, Entry> removal) {
    room.addAndGet(Objects.requireNonNull(removal.getValue()).bytes);
  }
}
