package io.cistern.collection;

import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.column.Wkt;
import io.cistern.container.KeyRange;
import io.cistern.mapping.Geometries;
import io.cistern.storage.CellQuery;
import io.cistern.storage.RowChange;
import io.cistern.storage.RowRange;
import io.cistern.storage.RowScan;
import io.cistern.storage.StoredRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Envelope;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds rows through an index. Every entry is checked against its row, so none is ever stale. */
record IndexReader(RowReader rows, Layout layout, Index index) {
  private static final Logger LOG = LoggerFactory.getLogger(IndexReader.class);

  static IndexReader of(RowReader rows, Layout layout, String name, boolean spatial) {
    Index index = Indexing.require(layout, name);
    String cannot = "Cannot scan the index '%s' of %s".formatted(name, layout.info().name());
    if (!index.info().ready()) {
      throw new CisternException(cannot + ": it is not whole yet; creating it again finishes it");
    }
    if (index.isSpatial() != spatial) {
      throw new CisternException(
          cannot + (spatial ? " by area: it has no geometry" : " by range: it is of a geometry"));
    }
    return new IndexReader(rows, layout, index);
  }

  Cursor<RowImage> within(KeyRange range) {
    int named = namedColumns(range);
    return scan(List.of(index.keys().range(range)))
        .filter(
            row ->
                named < 2 || !Arrays.asList(index.valuesOf(row)).subList(0, named).contains(null));
  }

  Cursor<RowImage> intersecting(Wkt area) {
    Envelope box = Geometries.bounds(area);
    return scan(Lists.transform(BoxKeys.candidates(box), index.keys()::range))
        .filter(
            row ->
                index.valuesOf(row)[0] instanceof Wkt at && box.intersects(Geometries.bounds(at)));
  }

  Cursor<RowImage> scan(List<RowRange> ranges) {
    if (!rows.isPresent()) {
      return scanPast(ranges);
    }
    RowScan scan = RowScan.of(ranges, CellQuery.LATEST.inFamilies(Families.DEFAULT));
    return RowReader.pages(rows.storage().scan(Families.SHARED_TABLE, scan))
        .flatMap(entries -> Cursor.of(follow(entries)));
  }

  /** Entries describe the present, so the past is found from the rows themselves. */
  private Cursor<RowImage> scanPast(List<RowRange> ranges) {
    NavigableMap<byte[], RowImage> found = new TreeMap<>(Arrays::compareUnsigned);
    rows.scan(layout, List.of(KeyRange.ALL), Order.ASCENDING)
        .forEach(
            row ->
                index
                    .entryOf(row)
                    .filter(key -> ranges.stream().anyMatch(range -> holds(range, key)))
                    .ifPresent(key -> found.put(key, row)));
    return Cursor.of(found.values());
  }

  private List<RowImage> follow(List<StoredRow> entries) {
    List<RowImage> targets =
        rows.get(layout, entries.stream().map(entry -> Index.rowKeyOf(layout, entry)).toList());
    List<RowImage> current = new ArrayList<>();
    List<StoredRow> stale = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      if (Arrays.equals(index.entryOf(targets.get(i)).orElse(null), entries.get(i).key())) {
        current.add(targets.get(i));
      } else {
        stale.add(entries.get(i));
      }
    }
    if (!stale.isEmpty()) {
      clear(stale);
    }
    return current;
  }

  private void clear(List<StoredRow> stale) {
    try {
      long before = rows.storage().now() - IndexWriter.GRACE.toMillis();
      List<RowChange> erasures =
          stale.stream()
              .filter(entry -> entry.cells().get(0).timestamp() < before)
              .map(RowChange::erase)
              .toList();
      rows.storage().write(Families.SHARED_TABLE, erasures);
    } catch (CisternException e) {
      // The answer is right without it, and a reader may lack the right to write.
      LOG.debug("Cannot clear old entries of the index {}", index.info().name(), e);
    }
  }

  private static boolean holds(RowRange range, byte[] key) {
    return Arrays.compareUnsigned(range.start(), key) <= 0
        && Arrays.compareUnsigned(key, range.stop()) < 0;
  }

  private static int namedColumns(KeyRange range) {
    Stream<Object> keys =
        range instanceof KeyRange.Between between
            ? Stream.concat(between.from().stream(), between.to().stream()).map(KeyRange.Bound::key)
            : Stream.of(((KeyRange.Prefix) range).start());
    return keys.mapToInt(key -> KeyCodec.partsOf(key).size()).max().orElse(0);
  }
}
