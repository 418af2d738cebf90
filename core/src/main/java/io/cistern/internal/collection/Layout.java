package io.cistern.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.cistern.CisternException;
import io.cistern.CorruptStoreException;
import io.cistern.column.CellCodec;
import io.cistern.column.CorruptDataException;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.StoredRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where a collection's rows, columns and indexes are stored, under one definition of it. */
final class Layout {
  private static final int MAX_SHAPES = 64;

  private final Definition definition;
  private final Families families;
  private final CellQuery latest;
  private final KeyCodec keys;
  private final String[] familyNames;
  private final byte[][] qualifiers;
  private final Map<ByteBuffer, Integer> positions = new HashMap<>();
  private final List<Index> indexes;
  private final Map<Schema, Shape> shapes = new ConcurrentHashMap<>();

  Layout(Definition definition) {
    ContainerInfo info = definition.info();
    if (info.kind() != ContainerInfo.Kind.COLLECTION) {
      throw new CisternException(
          "Cannot use " + info.name() + " as a collection: it is a time series");
    }
    Schema schema = info.schema();
    this.definition = definition;
    this.families = new Families(info);
    this.latest = families.latest();
    this.keys = new KeyCodec(info.name(), info.name() + "#", schema.keyColumns(), false);
    this.familyNames = schema.columns().stream().map(families::of).toArray(String[]::new);
    this.qualifiers =
        definition.storedNames().stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
    for (int i = schema.keyCount(); i < schema.size(); i++) {
      positions.put(ByteBuffer.wrap(qualifiers[i]), i);
    }
    this.indexes = info.indexes().stream().map(index -> new Index(info, index)).toList();
  }

  Definition definition() {
    return definition;
  }

  ContainerInfo info() {
    return definition.info();
  }

  Schema schema() {
    return definition.schema();
  }

  Families families() {
    return families;
  }

  CellQuery latest() {
    return latest;
  }

  KeyCodec keys() {
    return keys;
  }

  List<Index> indexes() {
    return indexes;
  }

  byte[] qualifier(int column) {
    return qualifiers[column];
  }

  /** Returns the position of the column that is stored under a name, or -1 if it was dropped. */
  int positionOf(byte[] qualifier) {
    return positions.getOrDefault(ByteBuffer.wrap(qualifier), -1);
  }

  /** Returns the position of a cell's column, or -1 if it belongs to none. */
  int positionOf(Cell cell) {
    int position = positionOf(cell.qualifier());
    return position < 0 || families.isShared() || familyNames[position].equals(cell.family())
        ? position
        : -1;
  }

  boolean isMarker(Cell cell) {
    return cell.qualifier().length == 0 && cell.family().equals(families.marker());
  }

  Shape shape(Schema given) {
    Shape shape = shapes.get(given);
    if (shape == null) {
      if (shapes.size() >= MAX_SHAPES) {
        shapes.clear();
      }
      shape = new Shape(this, given);
      shapes.put(given, shape);
    }
    return shape;
  }

  /** Returns the row that the newest of these cells make. */
  RowImage imageOf(StoredRow row) {
    byte[][] cells = new byte[qualifiers.length][];
    long[] times = new long[qualifiers.length];
    boolean exists = !row.isEmpty();
    for (Cell cell : row.cells()) {
      if (isMarker(cell)) {
        exists = Marker.isPut(row.key(), cell.value());
        continue;
      }
      int position = positionOf(cell);
      if (position >= 0 && (cells[position] == null || cell.timestamp() > times[position])) {
        cells[position] = cell.value();
        times[position] = cell.timestamp();
      }
    }
    return new RowImage(this, row.key(), exists, cells);
  }

  /** Returns the cells that a write puts, for the server to stamp. */
  RowChange changeOf(RowImage write, byte[] marker) {
    List<Cell> cells = new ArrayList<>(qualifiers.length + 2);
    for (int i = 0; i < qualifiers.length; i++) {
      byte[] value = write.cells()[i];
      if (value != null) {
        cells.add(new Cell(familyNames[i], qualifiers[i], Cell.SERVER_TIME, value));
      }
    }
    cells.add(new Cell(families.marker(), Marker.QUALIFIER, Cell.SERVER_TIME, marker));
    if (families.hasJournal()) {
      cells.add(new Cell(families.journal(), marker, Cell.SERVER_TIME, Journal.encode(write)));
    }
    return RowChange.put(write.key(), cells);
  }

  /** Decodes the given columns of a row. */
  @Nullable Object[] values(RowImage row, int[] columns) {
    int keyCount = schema().keyCount();
    @Nullable Object[] key = new Object[keyCount];
    keys.decode(row.key(), key);
    @Nullable Object[] values = new Object[columns.length];
    for (int i = 0; i < columns.length; i++) {
      values[i] = columns[i] < keyCount ? key[columns[i]] : value(row, columns[i]);
    }
    return values;
  }

  private @Nullable Object value(RowImage row, int position) {
    Column column = schema().column(position);
    byte[] cell = row.cells()[position];
    try {
      return CellCodec.decode(column.type(), cell);
    } catch (CorruptDataException e) {
      throw new CorruptStoreException(
          "Cannot read the column '%s' of %s in the row %s: the cell 0x%s is %s"
              .formatted(
                  column.name(),
                  definition.name(),
                  new String(row.key(), UTF_8),
                  Ascii.truncate(HexFormat.of().formatHex(cell), 67, "..."),
                  e.getMessage()),
          e);
    }
  }
}
