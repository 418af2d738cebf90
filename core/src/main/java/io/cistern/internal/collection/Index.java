package io.cistern.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.column.Wkt;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.IndexInfo;
import io.cistern.container.KeyRange;
import io.cistern.container.Schema;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.StoredRow;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The keys of one index's entries: its prefix, the indexed values, then the row's own key. */
final class Index {
  private final IndexInfo info;
  private final int[] positions;
  private final int keyCount;
  private final int rowPrefixLength;
  private final boolean spatial;
  private final KeyCodec keys;

  Index(ContainerInfo container, IndexInfo info) {
    Schema schema = container.schema();
    this.info = info;
    this.positions = info.columns().stream().mapToInt(schema::require).toArray();
    this.keyCount = schema.keyCount();
    this.rowPrefixLength = Utf8.encodedLength(container.name()) + 1;
    List<Column> columns = Arrays.stream(positions).mapToObj(schema::column).toList();
    this.spatial = columns.size() == 1 && columns.get(0).type() == ColumnType.GEOMETRY;
    if (columns.isEmpty()
        || !(spatial || columns.stream().allMatch(c -> KeyText.suits(c.type())))) {
      throw new CisternException(
          "Cannot index %s of %s: an index takes scalar columns, or one geometry"
              .formatted(info.columns(), container.name()));
    }
    this.keys =
        new KeyCodec(
            container.name(),
            prefixOf(container.name()) + info.id() + "#",
            spatial ? BoxKeys.COLUMNS : columns,
            true);
  }

  /** Returns what the entries of all a collection's indexes begin with, and no container's rows. */
  static String prefixOf(String container) {
    return "#" + container + "#";
  }

  IndexInfo info() {
    return info;
  }

  boolean isSpatial() {
    return spatial;
  }

  KeyCodec keys() {
    return keys;
  }

  RowRange allEntries() {
    return keys.range(KeyRange.ALL);
  }

  @Nullable Object[] valuesOf(RowImage row) {
    return row.layout().values(row, positions);
  }

  /** Returns the key of a row's entry. A row whose first indexed value is null has none. */
  Optional<byte[]> entryOf(RowImage row) {
    if (!row.exists()) {
      return Optional.empty();
    }
    @Nullable Object[] values = valuesOf(row);
    Object first = values[0];
    if (first == null) {
      return Optional.empty();
    }
    byte[] start = keys.encode(spatial ? BoxKeys.partsOf((Wkt) first) : Arrays.asList(values));
    return Optional.of(Bytes.concat(start, pointerTo(row)));
  }

  /** Returns an entry's value: the row's key without the container's name. */
  byte[] pointerTo(RowImage row) {
    return Arrays.copyOfRange(row.key(), rowPrefixLength, row.key().length);
  }

  static byte[] rowKeyOf(Layout layout, StoredRow entry) {
    return Bytes.concat(layout.keys().prefix().getBytes(UTF_8), entry.cells().get(0).value());
  }

  /** Returns whether a write sets some of the indexed values and leaves others as they are. */
  boolean isPartlySetBy(RowImage write) {
    IntPredicate unset = position -> position >= keyCount && write.cells()[position] == null;
    IntPredicate set = position -> position >= keyCount && write.cells()[position] != null;
    return Arrays.stream(positions).anyMatch(unset)
        && (positions[0] < keyCount || Arrays.stream(positions).anyMatch(set));
  }
}
