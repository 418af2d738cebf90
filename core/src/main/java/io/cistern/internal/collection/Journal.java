package io.cistern.internal.collection;

import io.cistern.CorruptStoreException;
import io.cistern.internal.storage.Cell;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * One write as a single cell, named by its marker. HBase keeps one version of a column for each
 * millisecond; the journal is what keeps both of two writes that arrive in the same one.
 */
final class Journal {
  private Journal() {}

  static byte[] encode(RowImage write) {
    byte[] @Nullable [] cells = write.cells();
    int size = 0;
    for (int i = 0; i < cells.length; i++) {
      size += cells[i] == null ? 0 : 6 + write.layout().qualifier(i).length + cells[i].length;
    }
    ByteBuffer out = ByteBuffer.allocate(size);
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] != null) {
        byte[] name = write.layout().qualifier(i);
        out.putShort((short) name.length).put(name).putInt(cells[i].length).put(cells[i]);
      }
    }
    return out.array();
  }

  /** Sets the cells that a journal entry wrote. */
  static void apply(Cell entry, RowImage row) {
    ByteBuffer in = ByteBuffer.wrap(entry.value());
    try {
      while (in.hasRemaining()) {
        int position = row.layout().positionOf(take(in, in.getShort()));
        byte[] value = take(in, in.getInt());
        if (position >= 0) {
          row.cells()[position] = value;
        }
      }
    } catch (BufferUnderflowException e) {
      throw new CorruptStoreException(
          "Cannot read the journal cell '%s' of the row %s: it is cut short"
              .formatted(entry.name(), new String(row.key(), StandardCharsets.UTF_8)),
          e);
    }
  }

  private static byte[] take(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
