package io.cistern.internal.series;

import com.google.common.collect.Lists;
import io.cistern.CorruptStoreException;
import io.cistern.column.Nanos;
import io.cistern.container.Bucket;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.segment.SegmentKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps rows bounded. When one grows large, its series changes to shorter rows for all further
 * writes, and what is stored stays where it is. Thread-safe.
 */
final class RowGrowth {
  /**
   * A put reads nothing, so the row of one reading in this many is looked at. The number is prime,
   * so that sensors that report in turn are all reached.
   */
  private static final int READINGS_PER_LOOK = 20_011;

  private final Storage storage;
  private final Catalog catalog;

  /** It starts anywhere, so that processes that write little take their share of the looks. */
  private final AtomicLong readings =
      new AtomicLong(ThreadLocalRandom.current().nextLong(READINGS_PER_LOOK));

  RowGrowth(Storage storage, Catalog catalog) {
    this.storage = storage;
    this.catalog = catalog;
  }

  /**
   * Shortens the rows of series that these writes would overfill, and returns the writes cut to the
   * rows that then hold.
   */
  List<RowWrite> fit(List<RowWrite> writes) {
    if (writes.stream().noneMatch(RowGrowth::overfills)) {
      return writes;
    }
    for (RowWrite write : writes) {
      if (overfills(write)) {
        shorten(write.series(), (write.to() - write.from()) / write.readings().size());
      }
    }
    List<RowWrite> fitted = new ArrayList<>();
    writes.forEach(
        write ->
            WritePlanner.cutStored(catalog.get(write.series().name()), write.readings(), fitted));
    return fit(fitted);
  }

  /** Looks at a sample of the rows that are about to be written to. */
  void sample(List<RowWrite> writes) {
    long seen =
        readings.getAndAdd(writes.stream().mapToLong(write -> write.readings().size()).sum());
    List<RowWrite> chosen = new ArrayList<>();
    for (RowWrite write : writes) {
      long before = seen;
      seen += write.readings().size();
      if (seen / READINGS_PER_LOOK > before / READINGS_PER_LOOK && canShorten(write.series())) {
        chosen.add(write);
      }
    }
    look(Lists.transform(chosen, RowWrite::series), Lists.transform(chosen, RowWrite::key));
  }

  /** Does the same, given the series and the row of each reading. */
  void sample(List<Definition> series, List<byte[]> keys) {
    long seen = readings.getAndAdd(keys.size());
    long first = READINGS_PER_LOOK - 1 - seen % READINGS_PER_LOOK;
    for (int at = (int) first; at < keys.size(); at += READINGS_PER_LOOK) {
      if (canShorten(series.get(at))) {
        look(List.of(series.get(at)), List.of(keys.get(at)));
      }
    }
  }

  private void look(List<Definition> series, List<byte[]> keys) {
    int at = 0;
    for (List<byte[]> some : Lists.partition(keys, RowSize.ROWS_AT_A_TIME)) {
      for (StoredRow row : storage.get(SeriesTable.NAME, some, RowSize.SEGMENTS)) {
        check(series.get(at++), row);
      }
    }
  }

  /** Shortens the rows of a series if this one, which was read with its segments, is large. */
  void check(Definition series, StoredRow row) {
    if (canShorten(series) && RowSize.isLarge(row)) {
      shorten(series, nanosBetweenReadings(row).orElse(Nanos.PER_SECOND));
    }
  }

  private static Optional<Long> nanosBetweenReadings(StoredRow row) {
    List<Cell> cells =
        row.cells().stream().filter(cell -> cell.family().equals(SeriesTable.READINGS)).toList();
    if (cells.isEmpty()) {
      return Optional.empty();
    }
    try {
      long span =
          RowDecoder.naming(
              row.key(),
              () ->
                  SegmentKey.firstTime(cells.get(cells.size() - 1).qualifier())
                      - SegmentKey.firstTime(cells.get(0).qualifier()));
      return Optional.of(span / Math.max(1, RowSize.readings(row)));
    } catch (CorruptStoreException e) {
      // Damage is for readers to report: it must not stop a write.
      return Optional.empty();
    }
  }

  private void shorten(Definition series, long nanosBetweenReadings) {
    // A day takes a reading a second, with room for the error in this estimate.
    boolean daysWillDo =
        series.info().bucket() == Bucket.MONTH && nanosBetweenReadings > Nanos.PER_SECOND / 2;
    Bucket bucket = daysWillDo ? Bucket.DAY : Bucket.HOUR;
    if (catalog.get(series.name()).info().bucket().compareTo(bucket) < 0) {
      // Two steps, so that every reader looks for shorter rows before any writer makes one.
      catalog.alter(series.name(), Definition::withMixedRows);
      catalog.alter(series.name(), old -> old.withRowsNoLongerThan(bucket));
    }
  }

  private static boolean overfills(RowWrite write) {
    return write.readings().size() > RowSize.MOST_READINGS && canShorten(write.series());
  }

  private static boolean canShorten(Definition series) {
    return series.info().bucket() != Bucket.HOUR;
  }
}
