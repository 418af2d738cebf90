package io.cistern.internal.series;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.PeekingIterator;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.column.Nanos;
import io.cistern.container.Bucket;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.segment.SeriesRow;
import io.cistern.segment.SeriesRows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads what cannot be read a stored row at a time: large rows, and rows that share their times
 * with shorter ones. Both come an hour at a time. Use it from one thread, for one read.
 */
final class Slices {
  private static final int KEYS_AT_A_TIME = 1024;

  /** An hour needs at most its month's row, its day's and its own. */
  private static final int ROWS_TO_KEEP = 4;

  /** A stored row's segments for the hour that starts at a time; all of them unless it is large. */
  private record Source(boolean large, LongFunction<SeriesRow> segments) {}

  private final Storage storage;
  private final RowDecoder decoder;
  private @Nullable Map<ByteBuffer, Source> sources;

  Slices(Storage storage, RowDecoder decoder) {
    this.storage = storage;
    this.decoder = decoder;
  }

  /** Returns the slices of a series that have segments, whatever the lengths of its rows. */
  Cursor<Slice> of(Definition series, long from, long to, Order order) {
    if (!series.mixedRows() && to <= SeriesTable.bucketEnd(series.info().bucket(), from)) {
      return ofRow(SeriesTable.rowKey(series.info(), from), from, to, order);
    }
    RowScan scan =
        RowScan.of(
            SeriesTable.rowsOfAnyLength(series.name(), from, to),
            SeriesTable.READINGS_ONLY.rowKeysOnly());
    Cursor<byte[]> keys =
        storage
            .scan(SeriesTable.NAME, scan.withOrder(order).withPageRows(KEYS_AT_A_TIME))
            .map(StoredRow::key);
    return Cursor.of(byMonth(keys), keys::close)
        .flatMap(month -> Cursor.<List<byte[]>>of(inOrder(nests(month), order)))
        .flatMap(nest -> ofNest(nest, from, to, order));
  }

  /** Returns the slices of one row that have segments. */
  Cursor<Slice> ofRow(byte[] key, long from, long to, Order order) {
    return ofNest(List.of(key), from, to, order);
  }

  /** Slices a row together with the shorter rows within its time, whose keys follow its own. */
  private Cursor<Slice> ofNest(List<byte[]> nest, long from, long to, Order order) {
    byte[] outer = nest.get(0);
    long start = Math.max(from, SeriesTable.start(outer));
    long end = Math.min(to, SeriesTable.end(outer));
    Cursor<Slice> slices =
        nest.size() == 1 && !source(outer).large()
            ? Cursor.of(List.of(slice(nest, start, end)))
            : Cursor.<Long>of(inOrder(SeriesTable.hours(start, end), order))
                .map(
                    hour -> {
                      byte[] own =
                          SeriesTable.rowKey(SeriesTable.containerOf(outer), Bucket.HOUR, hour);
                      List<byte[]> keys = nest.stream().filter(key -> begins(own, key)).toList();
                      return slice(
                          keys, Math.max(start, hour), Math.min(end, hour + Nanos.PER_HOUR));
                    });
    return slices.filter(slice -> !slice.segments().isEmpty());
  }

  private Slice slice(List<byte[]> keys, long from, long to) {
    long hour = SeriesTable.hourOf(from);
    List<SeriesRow> rows = new ArrayList<>();
    for (byte[] key : keys) {
      rows.add(RowDecoder.naming(key, () -> source(key).segments().apply(hour)).meeting(from, to));
    }
    return new Slice(keys.get(keys.size() - 1), new SeriesRows(rows), from, to);
  }

  private Source source(byte[] key) {
    if (sources == null) {
      sources =
          CacheBuilder.newBuilder()
              .concurrencyLevel(1)
              .maximumSize(ROWS_TO_KEEP)
              .<ByteBuffer, Source>build()
              .asMap();
    }
    return sources.computeIfAbsent(ByteBuffer.wrap(key), absent -> open(key));
  }

  private Source open(byte[] key) {
    StoredRow row =
        SeriesTable.bucketOf(key) == Bucket.HOUR
            ? decoder.whole(key)
            : storage.get(SeriesTable.NAME, List.of(key), RowSize.WITH_HISTORY).get(0);
    if (row.cut()) {
      HourlyCells cells = new HourlyCells(storage, decoder, key);
      return new Source(true, hour -> decoder.open(cells.fetch(hour)));
    }
    SeriesRow segments = RowDecoder.naming(key, () -> decoder.open(row));
    return new Source(RowSize.isLarge(row), hour -> segments);
  }

  private static Iterator<List<byte[]>> byMonth(Iterator<byte[]> all) {
    PeekingIterator<byte[]> keys = Iterators.peekingIterator(all);
    return new AbstractIterator<>() {
      @Override
      protected @Nullable List<byte[]> computeNext() {
        if (!keys.hasNext()) {
          return endOfData();
        }
        byte[] first = requireNonNull(keys.peek());
        byte[] month =
            SeriesTable.rowKey(
                SeriesTable.containerOf(first), Bucket.MONTH, SeriesTable.start(first));
        List<byte[]> group = new ArrayList<>();
        while (keys.hasNext() && begins(requireNonNull(keys.peek()), month)) {
          group.add(keys.next());
        }
        return group;
      }
    };
  }

  /** Groups each key with those that begin with it, in ascending order. */
  private static List<List<byte[]>> nests(List<byte[]> keys) {
    List<List<byte[]>> nests = new ArrayList<>();
    for (byte[] key : keys.stream().sorted(Arrays::compareUnsigned).toList()) {
      if (nests.isEmpty() || !begins(key, nests.get(nests.size() - 1).get(0))) {
        nests.add(new ArrayList<>());
      }
      nests.get(nests.size() - 1).add(key);
    }
    return nests;
  }

  private static boolean begins(byte[] key, byte[] prefix) {
    return key.length >= prefix.length
        && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
  }

  private static <T> List<T> inOrder(List<T> ascending, Order order) {
    return order == Order.ASCENDING ? ascending : Lists.reverse(ascending);
  }
}
