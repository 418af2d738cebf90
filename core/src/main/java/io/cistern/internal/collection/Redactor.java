package io.cistern.internal.collection;

import io.cistern.column.CellCodec;
import io.cistern.container.Column;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the past of rows, removed ones too. Each cell is put again with its own timestamp, which
 * replaces that version and leaves the row's history as long as it was. The values of dropped
 * columns are erased, since nobody can be asked about them.
 */
record Redactor(Storage storage, Layout layout, IndexWriter entries, Redaction redaction) {
  private static final CellQuery ALL_VERSIONS = CellQuery.LATEST.withVersions(Integer.MAX_VALUE);

  /** Returns the changes that it takes, one for each row that has something to change. */
  List<RowChange> plan(List<byte[]> keys) {
    List<RowChange> changes = new ArrayList<>();
    for (byte[] key : keys) {
      @Nullable Object[] parts = new Object[layout.schema().keyCount()];
      layout.keys().decode(key, parts);
      List<Cell> puts = new ArrayList<>();
      for (Cell cell : everyVersion(key)) {
        byte[] value = redact(Arrays.asList(parts), key, cell);
        if (!Arrays.equals(value, cell.value())) {
          puts.add(new Cell(cell.family(), cell.qualifier(), cell.timestamp(), value));
        }
      }
      if (!puts.isEmpty()) {
        changes.add(RowChange.put(key, puts));
      }
    }
    return changes;
  }

  /**
   * Rewrites the rows, and then deletes the index entries of the values that they no longer have.
   */
  void run(List<byte[]> keys) {
    storage.write(layout.families().table(), plan(keys));
    if (layout.indexes().isEmpty()) {
      return;
    }
    RowReader reader = new RowReader(storage, RowReader.PRESENT);
    List<RowImage> rows = reader.get(layout, keys);
    for (Index index : layout.indexes()) {
      Map<ByteBuffer, byte[]> rightEntries = new HashMap<>();
      rows.forEach(
          row ->
              rightEntries.put(ByteBuffer.wrap(row.key()), index.entryOf(row).orElse(new byte[0])));
      storage.write(
          Families.SHARED_TABLE,
          storage
              .scan(
                  Families.SHARED_TABLE, RowScan.of(List.of(index.allEntries()), CellQuery.LATEST))
              .filter(
                  entry -> {
                    byte[] right = rightEntries.get(ByteBuffer.wrap(Index.rowKeyOf(layout, entry)));
                    return right != null && !Arrays.equals(right, entry.key());
                  })
              .map(RowChange::erase)
              .toList());
    }
    // A write that came between must not be left without its entries.
    storage.settle();
    entries.putEntries(reader.get(layout, keys), index -> true);
  }

  /**
   * Until it compacts, HBase shows versions beyond a family's count to a read of an earlier time.
   */
  private List<Cell> everyVersion(byte[] key) {
    Map<List<Object>, Cell> found = new LinkedHashMap<>();
    NavigableSet<Long> times = new TreeSet<>(Set.of(Long.MAX_VALUE));
    for (Long asOf = Long.MAX_VALUE; asOf != null && asOf >= 0; asOf = times.lower(asOf)) {
      for (Cell cell :
          storage
              .get(layout.families().table(), List.of(key), ALL_VERSIONS.withAsOf(asOf))
              .get(0)
              .cells()) {
        found.put(List.of(cell.family(), cell.name(), cell.timestamp()), cell);
        times.add(cell.timestamp() - 1);
      }
    }
    return List.copyOf(found.values());
  }

  private byte[] redact(List<@Nullable Object> parts, byte[] key, Cell cell) {
    if (layout.isMarker(cell)) {
      return cell.value();
    }
    if (cell.family().equals(layout.families().journal())) {
      RowImage write = RowImage.absent(layout, key);
      Journal.apply(cell, write);
      for (int position = 0; position < write.cells().length; position++) {
        byte[] value = write.cells()[position];
        if (value != null) {
          write.cells()[position] = redact(parts, position, value);
        }
      }
      return Journal.encode(write);
    }
    int position = layout.positionOf(cell);
    return position < 0 ? CellCodec.NULL : redact(parts, position, cell.value());
  }

  private byte[] redact(List<@Nullable Object> parts, int position, byte[] stored) {
    Column column = layout.schema().column(position);
    Object value = CellCodec.decode(column.type(), stored);
    return value == null
        ? stored
        : CellCodec.encode(column.type(), redaction.apply(parts, column.name(), value));
  }
}
