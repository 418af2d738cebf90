package io.cistern.internal.collection;

import io.cistern.column.CellCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A row in its stored form: as it stands, or as one write sets it.
 *
 * @param exists false for a row that is absent, and for a write that removes it
 * @param cells the cell value of each column, by position in the stored schema; null where there is
 *     no cell
 */
record RowImage(Layout layout, byte[] key, boolean exists, byte[] @Nullable [] cells) {
  static RowImage absent(Layout layout, byte[] key) {
    return new RowImage(layout, key, false, new byte[layout.schema().size()][]);
  }

  /** Returns the write that removes a row. It nulls every column, lest a later put reveal one. */
  static RowImage removal(Layout layout, byte[] key) {
    RowImage removal = absent(layout, key);
    Arrays.fill(removal.cells, layout.schema().keyCount(), removal.cells.length, CellCodec.NULL);
    return removal;
  }
}
