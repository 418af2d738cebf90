package io.cistern.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import io.cistern.CorruptStoreException;
import io.cistern.Cursor;
import io.cistern.Finding;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.container.Bucket;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.segment.SegmentSummary;
import io.cistern.segment.SeriesRow;
import io.cistern.segment.VersionLog;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Decodes everything that time series hold, and compares it with the catalog. */
public final class SeriesCheck {
  private final Storage storage;
  private final JournalReader journal;
  private final Catalog catalog;
  private final BulkLoads loads;

  SeriesCheck(Storage storage, JournalReader journal, Catalog catalog, BulkLoads loads) {
    this.journal = journal;
    this.storage = storage;
    this.catalog = catalog;
    this.loads = loads;
  }

  /** Checks every row of the given series in one scan, and returns how many rows there were. */
  public long check(List<Definition> series, Consumer<Finding> findings) {
    Map<String, Definition> byName = Maps.uniqueIndex(series, Definition::name);
    List<RowRange> ranges = byName.keySet().stream().map(SeriesTable::rowsOf).toList();
    RowDecoder decoder = new RowDecoder(storage, loads);
    long count = 0;
    try (Cursor<StoredRow> rows =
        storage.scan(SeriesTable.NAME, RowScan.of(ranges, RowSize.WITH_HISTORY))) {
      for (; rows.hasNext(); count++) {
        StoredRow row = rows.next();
        Definition owner = requireNonNull(byName.get(SeriesTable.containerOf(row.key())));
        try {
          check(owner, row, decoder);
        } catch (CorruptStoreException e) {
          findings.accept(new Finding(owner.name(), String.valueOf(e.getMessage()), false));
        }
      }
    }
    return count;
  }

  /** Reports each batch of the journal that cannot be decoded. */
  public void checkJournal(Consumer<Finding> findings) {
    journal.pages().stream()
        .flatMap(page -> page.damage().stream())
        .map(damage -> String.valueOf(damage.failure().getMessage()))
        .forEach(problem -> findings.accept(new Finding(JournalTable.NAME, problem, false)));
  }

  /**
   * Reports readings that no container owns. A drop that was cut short leaves them, and dropping
   * the name again deletes them. Readings are not derived, so a check never does.
   */
  public void findOrphans(Consumer<Finding> findings) {
    RowScan keys = RowScan.of(List.of(RowRange.ALL), SeriesTable.READINGS_ONLY.rowKeysOnly());
    Set<String> reported = new HashSet<>();
    try (Cursor<List<String>> pages =
        storage
            .scan(SeriesTable.NAME, keys)
            .map(row -> SeriesTable.containerOf(row.key()))
            .pages(5000)) {
      while (pages.hasNext()) {
        List<String> names = pages.next().stream().distinct().toList();
        List<Optional<Definition>> found = catalog.findAll(names);
        for (int i = 0; i < names.size(); i++) {
          String name = names.get(i);
          if (!found.get(i).map(Definition::name).equals(Optional.of(name)) && reported.add(name)) {
            findings.accept(
                new Finding(name, "It has readings, but the catalog has no such series", false));
          }
        }
      }
    }
  }

  private void check(Definition series, StoredRow row, RowDecoder decoder) {
    byte[] key = row.key();
    if (!RowSize.isLarge(row)) {
      RowDecoder.naming(key, () -> decodeAll(series, row, decoder));
      return;
    }
    HourlyCells cells = new HourlyCells(storage, decoder, key);
    for (long hour : SeriesTable.hours(SeriesTable.start(key), SeriesTable.end(key))) {
      RowDecoder.naming(key, () -> decodeAll(series, cells.fetch(hour), decoder));
    }
  }

  private static VersionLog decodeAll(Definition series, StoredRow row, RowDecoder decoder) {
    // A series may change to shorter rows during the check, but never to longer ones.
    Bucket own = SeriesTable.bucketOf(row.key());
    Bucket bucket = series.mixedRows() ? own : Comparators.max(own, series.info().bucket());
    decoder.forEachSegment(
        row,
        (cell, stored) -> {
          for (long time : List.of(stored.segment().firstTime(), stored.segment().lastTime())) {
            if (!Arrays.equals(SeriesTable.rowKey(series.name(), bucket, time), row.key())) {
              throw misplaced(row, "a reading of " + Nanos.toInstant(time) + " belongs elsewhere");
            }
          }
          if (SegmentSummary.contradicts(stored)) {
            throw misplaced(
                row,
                "the summary of its segment from "
                    + Nanos.toInstant(stored.segment().firstTime())
                    + " is wrong");
          }
        });
    SeriesRow segments = decoder.open(row);
    Map<String, ColumnType> known = new Projection(series, Optional.empty()).stored();
    for (String column : segments.columns().keySet()) {
      if (!known.containsKey(column) && !series.retiredNames().contains(column)) {
        throw misplaced(row, "the catalog does not know its column '" + column + "'");
      }
    }
    return segments.replay(known).build();
  }

  private static CorruptStoreException misplaced(StoredRow row, String problem) {
    return new CorruptStoreException(
        "Cannot trust the row " + new String(row.key(), UTF_8) + ": " + problem);
  }
}
