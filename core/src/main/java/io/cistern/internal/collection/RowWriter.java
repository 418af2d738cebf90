package io.cistern.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.OutcomeUnknownException;
import io.cistern.column.CellCodec;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.ConditionalChange;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.internal.storage.WriteSpacing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Writes rows, blindly where it can and conditionally where it must. Thread-safe. */
final class RowWriter {
  /** Bounds the memory of cells on their way; storage splits a batch into requests. */
  private static final int BATCH_ROWS = 24_000;

  private static final int MAX_ATTEMPTS = 1000;

  private final Storage storage;
  private final IndexWriter indexes;
  private final WriteSpacing spacing = new WriteSpacing();

  RowWriter(Storage storage, IndexWriter indexes) {
    this.storage = storage;
    this.indexes = indexes;
  }

  /** Applies writes, to any collections. Those to one row apply in the order given. */
  void write(List<RowImage> writes) {
    writes.forEach(IndexWriter::check);
    for (List<RowImage> round : rounds(writes)) {
      Map<String, List<RowImage>> byTable = new HashMap<>();
      for (RowImage write : round) {
        if (IndexWriter.needsStoredRow(write)) {
          change(write.layout(), write.key(), stored -> Optional.of(write));
        } else {
          byTable
              .computeIfAbsent(write.layout().families().table(), table -> new ArrayList<>())
              .add(write);
        }
      }
      byTable.forEach(
          (table, all) -> Lists.partition(all, BATCH_ROWS).forEach(batch -> put(table, batch)));
    }
  }

  /**
   * Applies the write, if any, that a function of the stored row asks for, with no other write
   * between. Returns whether there was one.
   */
  boolean change(Layout layout, byte[] key, Function<RowImage, Optional<RowImage>> decide) {
    Families families = layout.families();
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      spacing.await(key);
      StoredRow stored = storage.get(families.table(), List.of(key), layout.latest()).get(0);
      RowImage before = layout.imageOf(stored);
      Optional<RowImage> write = decide.apply(before);
      if (write.isEmpty()) {
        return false;
      }
      byte[] expected = stored.latest(families.marker(), "").map(Cell::value).orElse(new byte[0]);
      byte[] marker = markerOf(write.get(), Stamps.next());
      RowChange change = layout.changeOf(write.get(), marker);
      ConditionalChange conditional =
          new ConditionalChange(families.marker(), "", expected, change);
      IndexWriter.Pending pending = indexes.before(List.of(after(before, write.get())));
      if (storage.writeIf(families.table(), List.of(conditional))[0]
          || wasApplied(layout, key, expected, marker)) {
        spacing.wrote(List.of(change));
        indexes.after(pending);
        return true;
      }
      long mostMicros = 200L << Math.min(attempt, 8);
      LockSupport.parkNanos(1000 * ThreadLocalRandom.current().nextLong(mostMicros));
    }
    throw new CisternException(
        "Cannot change the row %s: another write came between %d times"
            .formatted(new String(key, UTF_8), MAX_ATTEMPTS));
  }

  private void put(String table, List<RowImage> writes) {
    String stamp = Stamps.next();
    List<RowChange> changes = new ArrayList<>(writes.size());
    RowImage previous = null;
    byte[] marker = {};
    for (RowImage write : writes) {
      if (previous == null
          || !previous.layout().equals(write.layout())
          || previous.exists() != write.exists()) {
        marker = markerOf(write, stamp);
      }
      previous = write;
      changes.add(write.layout().changeOf(write, marker));
      if (write.layout().info().versions() > 1) {
        spacing.await(write.key());
      }
    }
    IndexWriter.Pending pending = indexes.before(writes);
    storage.write(table, changes);
    spacing.wrote(changes);
    indexes.after(pending);
  }

  /** After a lost reply HBase may say that a conditional write failed although it applied. */
  private boolean wasApplied(Layout layout, byte[] key, byte[] expected, byte[] marker) {
    Families families = layout.families();
    CellQuery markers = CellQuery.LATEST.inFamilies(families.marker()).withVersions(Marker.KEPT);
    List<byte[]> kept =
        storage.get(families.table(), List.of(key), markers).get(0).cells().stream()
            .filter(layout::isMarker)
            .map(Cell::value)
            .toList();
    if (kept.stream().anyMatch(value -> Arrays.equals(value, marker))) {
      return true;
    }
    if (kept.size() < Marker.KEPT
        || kept.stream().anyMatch(value -> Arrays.equals(value, expected))) {
      return false;
    }
    // So many writes came since the read that ours, if it applied, has been pushed out.
    if (!families.hasJournal()) {
      throw new OutcomeUnknownException(
          "Cannot tell whether the change to the row %s was applied: over %d other writes came meanwhile"
              .formatted(new String(key, UTF_8), Marker.KEPT - 1),
          new ConcurrentModificationException());
    }
    CellQuery entry =
        CellQuery.LATEST
            .inFamilies(families.journal())
            .withPrefixes(List.of(new String(marker, UTF_8)));
    return !storage.get(families.table(), List.of(key), entry).get(0).isEmpty();
  }

  private static byte[] markerOf(RowImage write, String stamp) {
    return new Marker(!write.exists(), write.layout().info().versions(), stamp).encode();
  }

  /** Returns the row that a write leaves, with a cell for every column. */
  private static RowImage after(RowImage before, RowImage write) {
    byte[][] cells = new byte[write.cells().length][];
    for (int i = 0; i < cells.length; i++) {
      byte[] cell = write.cells()[i] != null ? write.cells()[i] : before.cells()[i];
      cells[i] = cell != null ? cell : CellCodec.NULL;
    }
    return new RowImage(write.layout(), write.key(), write.exists(), cells);
  }

  /** Storage applies a batch in no stated order, so no round may write a row twice. */
  private static List<List<RowImage>> rounds(List<RowImage> writes) {
    if (writes.size() == 1) {
      return List.of(writes);
    }
    List<List<RowImage>> rounds = new ArrayList<>();
    Map<ByteBuffer, Integer> counts = Maps.newHashMapWithExpectedSize(writes.size());
    for (RowImage write : writes) {
      int count = counts.merge(ByteBuffer.wrap(write.key()), 1, Integer::sum);
      if (count > rounds.size()) {
        rounds.add(new ArrayList<>());
      }
      rounds.get(count - 1).add(write);
    }
    return rounds;
  }
}
