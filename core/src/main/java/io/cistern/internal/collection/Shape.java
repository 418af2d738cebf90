package io.cistern.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.CisternException;
import io.cistern.column.CellCodec;
import io.cistern.container.Column;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.internal.mapping.Binding;
import io.cistern.internal.mapping.Values;
import java.util.stream.IntStream;

/** Rows of one given schema, which may name only some of a collection's columns. */
final class Shape {
  /** The most bytes in one write to a row, whose journal cell must stay below HBase's 10 MiB. */
  static final int MAX_ROW_BYTES = 9 << 20;

  private final Layout layout;
  private final Schema schema;
  private final int[] positions;

  Shape(Layout layout, Schema schema) {
    this.layout = layout;
    this.schema = schema;
    this.positions =
        IntStream.range(0, schema.size())
            .map(Binding.of(schema, layout.info())::storedIndex)
            .toArray();
  }

  /** Checks a row and returns the write that stores it. */
  RowImage encode(Row row) {
    String container = layout.info().name();
    int keyCount = schema.keyCount();
    byte[] key =
        keyCount == 0
            ? (layout.keys().prefix() + Stamps.next()).getBytes(UTF_8)
            : layout.keys().encode(row.values().subList(0, keyCount));
    byte[][] cells = new byte[layout.schema().size()][];
    long bytes = 0;
    for (int i = keyCount; i < positions.length; i++) {
      Column column = layout.schema().column(positions[i]);
      byte[] cell = CellCodec.encode(column.type(), Values.check(container, column, row.get(i)));
      cells[positions[i]] = cell;
      bytes += cell.length + layout.qualifier(positions[i]).length;
    }
    if (bytes > MAX_ROW_BYTES) {
      throw new CisternException(
          "Cannot put the row %s: its %d bytes are past the limit of %d"
              .formatted(new String(key, UTF_8), bytes, MAX_ROW_BYTES));
    }
    return new RowImage(layout, key, true, cells);
  }

  Row decode(RowImage row) {
    return schema.row(layout.values(row, positions));
  }
}
