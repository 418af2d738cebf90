package io.cistern.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A row's cells, by family, then by qualifier, then newest first.
 *
 * @param cut whether these are only its first cells, because of {@link CellQuery#maxBytes}
 */
public record StoredRow(byte[] key, List<Cell> cells, boolean cut) {
  public StoredRow(byte[] key, List<Cell> cells) {
    this(key, cells, false);
  }

  public boolean isEmpty() {
    return cells.isEmpty();
  }

  /** Returns the newest version of a column among these cells. */
  public Optional<Cell> latest(String family, String qualifier) {
    byte[] wanted = qualifier.getBytes(UTF_8);
    for (Cell cell : cells) {
      if (Arrays.equals(cell.qualifier(), wanted) && cell.family().equals(family)) {
        return Optional.of(cell);
      }
    }
    return Optional.empty();
  }
}
