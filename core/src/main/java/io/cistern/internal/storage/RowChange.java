package io.cistern.internal.storage;

import java.util.List;

/**
 * An atomic change to one row. A put with the timestamp of an existing version replaces it.
 *
 * @param deletes exact versions to delete, named by family, qualifier and timestamp. As in HBase,
 *     the marker also hides a later put of that column with that very timestamp
 * @param withOlder whether each delete also takes, and hides, every older version of its column
 */
public record RowChange(byte[] key, List<Cell> puts, List<Cell> deletes, boolean withOlder) {
  public RowChange(byte[] key, List<Cell> puts, List<Cell> deletes) {
    this(key, puts, deletes, false);
  }

  /** Returns the change that deletes the cells that were read, and all their older versions. */
  public static RowChange erase(StoredRow row) {
    return new RowChange(row.key(), List.of(), row.cells(), true);
  }

  public static RowChange put(byte[] key, List<Cell> cells) {
    return new RowChange(key, cells, List.of());
  }

  public static RowChange delete(byte[] key, List<Cell> versions) {
    return new RowChange(key, List.of(), versions);
  }
}
