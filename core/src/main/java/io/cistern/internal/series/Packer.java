package io.cistern.internal.series;

import com.google.common.base.Suppliers;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.cistern.CorruptStoreException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.CorruptDataException;
import io.cistern.column.Nanos;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.segment.Segment;
import io.cistern.segment.SegmentKey;
import io.cistern.segment.SegmentSummary;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges the small segments of a row into few large ones, and frees expired readings. No answer
 * changes, at any as-of time. It finds its work in the stored rows, and is safe beside writers,
 * readers and other packers, and when killed. Thread-safe.
 */
public final class Packer {
  private static final long BYTES_AT_A_TIME = RowSize.ROWS_AT_A_TIME * RowSize.MOST_BYTES;
  private static final int ROWS_PER_GROUP = 256;
  private static final int CELLS_PER_GROUP = 50_000;
  private static final CellQuery QUALIFIERS = RowSize.SEGMENTS.withoutValues();

  /** More than this are packed an hour at a time, as are rows that are too large to fetch. */
  private static final int MOST_READINGS_AT_ONCE = 2 * RowSize.MOST_READINGS;

  /** What packing did. {@code damaged} says, for each row that was left alone, what is wrong. */
  public record Outcome(long rows, long segmentsBefore, long segmentsAfter, List<String> damaged) {
    public static final Outcome NONE = new Outcome(0, 0, 0, List.of());

    public Outcome plus(Outcome other) {
      return new Outcome(
          rows + other.rows,
          segmentsBefore + other.segmentsBefore,
          segmentsAfter + other.segmentsAfter,
          ImmutableList.copyOf(Iterables.concat(damaged, other.damaged)));
    }
  }

  private final Storage storage;
  private final Catalog catalog;
  private final BulkLoads loads;
  private final JournalMover journal;

  private final SegmentWriter writer = new SegmentWriter(SegmentKey.Origin.PACK);

  /** Creates a packer of the rows as they are stored, without the journal. */
  Packer(Storage storage, Catalog catalog, BulkLoads loads, JournalMover journal) {
    this.journal = journal;
    this.storage = storage;
    this.catalog = catalog;
    this.loads = loads;
  }

  /** Returns a settled time, up to which it has moved the journal to the rows. */
  public long settle() {
    long settled = storage.settle();
    journal.moveArrivals(settled);
    return settled;
  }

  /**
   * Finds the rows worth packing, without reading their values.
   *
   * @param minSegments how many segments that were never packed make a row worth it. At 1, so does
   *     a segment without a summary, though it may turn out too small for one
   * @return their keys, as many at a time as to give {@link #pack}
   */
  public Cursor<List<byte[]>> pending(List<RowRange> ranges, int minSegments) {
    Predicate<StoredRow> worthIt =
        row -> hasLooseSegments(row, minSegments) || (minSegments == 1 && lacksASummary(row));
    Cursor<StoredRow> rows = find(ranges, worthIt);
    return Cursor.of(groups(rows, Packer::mostBytes, BYTES_AT_A_TIME), rows::close)
        .map(group -> group.stream().map(StoredRow::key).toList());
  }

  /**
   * Finds the rows that have segments to merge or readings to free. Packing leaves none of those,
   * whereas a row that is too small for a summary stays {@link #pending}.
   */
  public Cursor<byte[]> unpacked() {
    return find(List.of(RowRange.ALL), row -> hasLooseSegments(row, 1)).map(StoredRow::key);
  }

  /** Finds the rows whose keys pass a test, and those with something to free or to report. */
  private Cursor<StoredRow> find(List<RowRange> ranges, Predicate<StoredRow> worthIt) {
    LongSupplier now = Suppliers.memoize(storage::now)::get;
    RowDecoder decoder = new RowDecoder(storage, loads);
    Cursor<StoredRow> rows = storage.scan(SeriesTable.NAME, RowScan.of(ranges, QUALIFIERS));
    return Cursor.of(groups(rows, row -> row.cells().size(), CELLS_PER_GROUP), rows::close)
        .flatMap(
            group -> {
              List<Optional<Definition>> series =
                  definitions(Lists.transform(group, StoredRow::key));
              return Cursor.of(IntStream.range(0, group.size()).boxed().toList())
                  .filter(i -> series.get(i).isPresent())
                  .filter(
                      i ->
                          isPending(
                              series.get(i).orElseThrow(), group.get(i), worthIt, decoder, now))
                  .map(group::get);
            });
  }

  /** Groups rows to share requests, but fewer of them the more they weigh. */
  private static Iterator<List<StoredRow>> groups(
      Iterator<StoredRow> rows, ToLongFunction<StoredRow> weigh, long fullWeight) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable List<StoredRow> computeNext() {
        List<StoredRow> group = new ArrayList<>();
        long weight = 0;
        while (group.size() < ROWS_PER_GROUP && weight < fullWeight && rows.hasNext()) {
          group.add(rows.next());
          weight += weigh.applyAsLong(group.get(group.size() - 1));
        }
        return group.isEmpty() ? endOfData() : group;
      }
    };
  }

  /**
   * Packs every row in the range that has more than one segment, no summary, or expired readings.
   */
  public Outcome packAll(RowRange range) {
    Outcome total = Outcome.NONE;
    long settled = settle();
    try (Cursor<List<byte[]>> groups = pending(List.of(range), 1)) {
      while (groups.hasNext()) {
        total = total.plus(pack(groups.next(), settled));
      }
    }
    return total;
  }

  /**
   * Packs the given rows, which it holds in memory: give it a group from {@link #pending}.
   *
   * @param settled the last arrival to merge, from {@link #settle}
   */
  public Outcome pack(List<byte[]> keys, long settled) {
    // Packing drops a value that repeats the one before it, so none between them may be missing.
    journal.moveArrivals(settled);
    LongSupplier now = Suppliers.memoize(storage::now)::get;
    RowDecoder decoder = new RowDecoder(storage, loads);
    List<StoredRow> rows = storage.get(SeriesTable.NAME, keys, RowSize.WITH_HISTORY);
    List<Optional<Definition>> found = definitions(keys);
    List<RowRewrite> rewrites = new ArrayList<>();
    Outcome total = Outcome.NONE;
    for (int i = 0; i < rows.size(); i++) {
      StoredRow row = rows.get(i);
      Definition series = found.get(i).orElse(null);
      if (series == null) {
        continue;
      }
      Planner planner =
          (cells, part) ->
              RowDecoder.naming(row.key(), () -> plan(series, cells, part, decoder, now, settled));
      try {
        if (row.cut() || RowSize.readings(row) > MOST_READINGS_AT_ONCE) {
          total = total.plus(packByHour(row.key(), decoder, planner));
        } else {
          planner.plan(row, TimeRange.ALL).ifPresent(rewrites::add);
        }
      } catch (CorruptStoreException e) {
        total = total.plus(new Outcome(0, 0, 0, List.of(String.valueOf(e.getMessage()))));
      }
    }
    return total.plus(apply(rewrites));
  }

  private interface Planner {
    Optional<RowRewrite> plan(StoredRow cells, TimeRange part);
  }

  private Outcome packByHour(byte[] key, RowDecoder decoder, Planner planner) {
    HourlyCells cells = new HourlyCells(storage, decoder, key);
    Outcome total = Outcome.NONE;
    for (long hour : SeriesTable.hours(SeriesTable.start(key), SeriesTable.end(key))) {
      TimeRange part = new TimeRange(Nanos.toInstant(hour), Nanos.toInstant(hour + Nanos.PER_HOUR));
      StoredRow fetched = RowDecoder.naming(key, () -> cells.fetch(hour));
      total = total.plus(apply(planner.plan(fetched, part).stream().toList()));
    }
    return new Outcome(
        Math.min(1, total.rows()), total.segmentsBefore(), total.segmentsAfter(), List.of());
  }

  private Outcome apply(List<RowRewrite> rewrites) {
    Outcome total = Outcome.NONE;
    if (rewrites.isEmpty()) {
      return total;
    }
    boolean[] applied =
        storage.writeIf(SeriesTable.NAME, Lists.transform(rewrites, RowRewrite::change));
    for (int i = 0; i < applied.length; i++) {
      if (applied[i]) {
        RowRewrite done = rewrites.get(i);
        total = total.plus(new Outcome(1, done.segmentsBefore(), done.segmentsAfter(), List.of()));
      }
    }
    return total;
  }

  /** Removes readings for good by rewriting their rows, and returns how many there were. */
  long remove(Definition series, TimeRange range) {
    if (range.fromNanos() >= range.toNanos()) {
      return 0;
    }
    long settled = journal.moveForRemoval();
    long from = range.fromNanos();
    long to = range.toNanos();
    List<RowRange> rows = SeriesTable.rowsOfAnyLength(series.name(), from, to);
    // Rows of different lengths may hold the same instant, which is one reading.
    long distinct =
        !series.mixedRows()
            ? 0
            : new Slices(storage, new RowDecoder(storage, loads))
                    .of(series, from, to, Order.ASCENDING)
                    .map(slice -> slice.read(Map.of(), Long.MAX_VALUE).size())
                    .toList()
                    .stream()
                    .mapToLong(size -> size)
                    .sum();
    long removed = 0;
    for (byte[] key :
        storage
            .scan(SeriesTable.NAME, RowScan.of(rows, QUALIFIERS.rowKeysOnly()))
            .map(StoredRow::key)
            .toList()) {
      removed += remove(series, key, range, settled);
    }
    if (catalog.hasJournal()) {
      // A page that was on its way meanwhile would still show readings that its rows have lost.
      journal.moveForRemoval();
    }
    return series.mixedRows() ? distinct : removed;
  }

  private long remove(Definition series, byte[] key, TimeRange range, long settled) {
    long removed = 0;
    while (true) {
      RowDecoder decoder = new RowDecoder(storage, loads);
      StoredRow row = decoder.whole(key);
      Optional<RowRewrite> rewrite =
          RowDecoder.naming(
                  key,
                  () ->
                      RowRewrite.plan(series, row, decoder, writer, settled, range, TimeRange.ALL))
              .filter(RowRewrite::leavesOut);
      if (rewrite.isEmpty()) {
        // A change that HBase reports as refused may have applied, and lost its reply.
        return removed;
      }
      removed = Math.max(removed, rewrite.get().removed());
      boolean applied = storage.writeIf(SeriesTable.NAME, List.of(rewrite.get().change()))[0];
      // The guard of a whole row does not notice that one of its hours was packed meanwhile.
      if (applied && !RowSize.mayBeCut(row) && RowSize.readings(row) <= MOST_READINGS_AT_ONCE) {
        return removed;
      }
    }
  }

  private Optional<RowRewrite> plan(
      Definition series,
      StoredRow row,
      TimeRange part,
      RowDecoder decoder,
      LongSupplier now,
      long settled) {
    TimeRange expired = TimeRange.before(Nanos.toInstant(series.expiredBefore(now)));
    long aborted = row.cells().stream().filter(cell -> isAborted(cell, decoder)).count();
    return RowRewrite.plan(series, row, decoder, writer, settled, expired, part)
        .filter(
            rewrite ->
                (rewrite.segmentsBefore() > 1 && rewrite.loose() > 0)
                    || rewrite.leavesOut()
                    || rewrite.addsSummaries()
                    || aborted > 0);
  }

  private static boolean isPending(
      Definition series,
      StoredRow row,
      Predicate<StoredRow> worthIt,
      RowDecoder decoder,
      LongSupplier now) {
    long expiredBefore = series.expiredBefore(now);
    try {
      for (Cell cell : row.cells()) {
        if (isAborted(cell, decoder)
            || (expiredBefore != Long.MIN_VALUE
                && SegmentKey.firstTime(cell.qualifier()) < expiredBefore)) {
          return true;
        }
      }
      return row.cut() || worthIt.test(row);
    } catch (CorruptDataException e) {
      // Packing the row reports the damage.
      return true;
    }
  }

  private static boolean hasLooseSegments(StoredRow row, int least) {
    return row.cells().size() > 1
        && keysOf(row).filter(key -> key.origin() != SegmentKey.Origin.PACK).count() >= least;
  }

  private static boolean lacksASummary(StoredRow row) {
    return keysOf(row).map(SegmentSummary::of).anyMatch(Objects::isNull);
  }

  /**
   * Bounds what fetching a row takes. Writers cut a segment of several instants, and its history,
   * to a size; one of a single reading may have any.
   */
  private static long mostBytes(StoredRow row) {
    long ifAllAreCut = 2L * Segment.TARGET_BYTES * row.cells().size();
    try {
      return !row.cut()
              && ifAllAreCut < RowSize.MOST_BYTES
              && keysOf(row).map(SegmentSummary::of).allMatch(of -> of != null && of.rows() > 1)
          ? ifAllAreCut
          : RowSize.MOST_BYTES;
    } catch (CorruptDataException e) {
      return RowSize.MOST_BYTES;
    }
  }

  private static Stream<SegmentKey> keysOf(StoredRow row) {
    return row.cells().stream().map(cell -> SegmentKey.parse(cell.qualifier()));
  }

  private static boolean isAborted(Cell cell, RowDecoder decoder) {
    return decoder.arrival(cell, SegmentKey.parse(cell.qualifier())) == BulkLoads.ABORTED;
  }

  /** Rows that no live time series owns under exactly that name are left for the next drop. */
  private List<Optional<Definition>> definitions(List<byte[]> keys) {
    List<String> names = keys.stream().map(SeriesTable::containerOf).toList();
    List<Optional<Definition>> found = catalog.findAll(names);
    return IntStream.range(0, names.size())
        .mapToObj(i -> found.get(i).filter(series -> series.name().equals(names.get(i))))
        .toList();
  }
}
