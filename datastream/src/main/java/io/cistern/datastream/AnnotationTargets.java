package io.cistern.datastream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.cistern.container.Names;
import io.cistern.container.Store;
import io.cistern.internal.collection.CollectionStore;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * An index from each datastream and station to the annotations that have ever named it, so that a
 * read loads only its own. Entries are written before their annotation and never removed, so the
 * index serves every as-of time. A reader checks each annotation that it finds. Thread-safe.
 */
final class AnnotationTargets {
  private static final String TABLE = CollectionStore.TABLE.name();
  private static final String FAMILY = "d";
  private static final CellQuery ENTRIES = CellQuery.LATEST.inFamilies(FAMILY);

  /** It is where the collection's other indexes are, so it is dropped with the collection. */
  private static final String PREFIX = "#" + Datastreams.ANNOTATIONS + "#targets#";

  private static final byte[] COMPLETE = key("complete");

  /** A lookup also reads the targets that follow, since the next meter's is probably among them. */
  private static final int TARGETS_PER_READ = 100;

  private final Storage storage;

  /** The ranges of keys that were read, as their end by their start. */
  private final NavigableMap<byte[], byte[]> covered = new TreeMap<>(Arrays::compareUnsigned);

  private final Map<byte[], List<String>> found = new TreeMap<>(Arrays::compareUnsigned);

  AnnotationTargets(Store store) {
    this.storage = store.unwrap(Storage.class);
  }

  /** Returns whether it has every annotation: release 0.1.0 stored them without it. */
  boolean isComplete() {
    return !storage.get(TABLE, List.of(COMPLETE), ENTRIES).get(0).isEmpty();
  }

  /** Adds annotations. Unless it is complete already, they must include all that are stored. */
  void add(List<Annotation> annotations) {
    ListMultimap<String, Cell> rows = ArrayListMultimap.create();
    for (Annotation annotation : annotations) {
      Cell entry = Cell.of(FAMILY, Names.fold(annotation.id()), new byte[0]);
      targets(annotation.datastreams(), annotation.stations())
          .forEach(target -> rows.put(target, entry));
    }
    storage.write(
        TABLE,
        rows.keySet().stream()
            .map(target -> RowChange.put(key(target), rows.get(target)))
            .toList());
    storage.write(
        TABLE, List.of(RowChange.put(COMPLETE, List.of(Cell.of(FAMILY, "", new byte[0])))));
  }

  /** Returns the case-folded ids of the annotations that may concern a datastream. */
  List<String> idsFor(Datastream stream) {
    List<String> stations = stream.station().isEmpty() ? List.of() : List.of(stream.station());
    return targets(List.of(stream.id()), stations)
        .flatMap(target -> lookUp(key(target)).stream())
        .distinct()
        .toList();
  }

  private synchronized List<String> lookUp(byte[] key) {
    Map.Entry<byte[], byte[]> range = covered.floorEntry(key);
    if (range == null || Arrays.compareUnsigned(key, range.getValue()) >= 0) {
      byte[] end = RowRange.prefix(PREFIX.getBytes(UTF_8)).stop();
      RowScan scan = RowScan.of(List.of(new RowRange(key, end)), ENTRIES);
      List<StoredRow> rows = storage.scan(TABLE, scan.withLimit(TARGETS_PER_READ)).toList();
      rows.forEach(row -> found.put(row.key(), row.cells().stream().map(Cell::name).toList()));
      covered.put(
          key,
          rows.size() < TARGETS_PER_READ ? end : RowRange.after(rows.get(rows.size() - 1).key()));
    }
    return found.getOrDefault(key, List.of());
  }

  private static Stream<String> targets(List<String> datastreams, List<String> stations) {
    return Stream.concat(
        datastreams.stream().map(id -> "datastream " + Names.fold(id)),
        stations.stream().map(name -> "station " + Names.fold(name)));
  }

  private static byte[] key(String target) {
    return (PREFIX + target).getBytes(UTF_8);
  }
}
