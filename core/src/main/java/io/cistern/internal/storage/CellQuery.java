package io.cistern.internal.storage;

import java.util.List;

/**
 * Which cells of a row to read.
 *
 * @param families the families to read, or none for all
 * @param versions the most versions of each column
 * @param since the oldest timestamp to read, included
 * @param asOf the newest timestamp to read, included
 * @param keysOnly whether to leave the values empty
 * @param prefixes what the qualifiers may begin with, or none for any
 * @param maxBytes about how much of a row to hold in memory, beyond which it may come {@link
 *     StoredRow#cut}; 0 for its first cell alone
 */
public record CellQuery(
    List<String> families,
    int versions,
    long since,
    long asOf,
    boolean keysOnly,
    List<String> prefixes,
    long maxBytes) {
  /** The newest version of every column. */
  public static final CellQuery LATEST =
      new CellQuery(List.of(), 1, 0, Long.MAX_VALUE, false, List.of(), Long.MAX_VALUE);

  public CellQuery inFamilies(String... names) {
    return new CellQuery(List.of(names), versions, since, asOf, keysOnly, prefixes, maxBytes);
  }

  public CellQuery withVersions(int count) {
    return new CellQuery(families, count, since, asOf, keysOnly, prefixes, maxBytes);
  }

  /** HBase does not open the files whose cells are all older. */
  public CellQuery withSince(long timestamp) {
    return new CellQuery(families, versions, timestamp, asOf, keysOnly, prefixes, maxBytes);
  }

  public CellQuery withAsOf(long timestamp) {
    return new CellQuery(families, versions, since, timestamp, keysOnly, prefixes, maxBytes);
  }

  public CellQuery withoutValues() {
    return new CellQuery(families, versions, since, asOf, true, prefixes, maxBytes);
  }

  public CellQuery withPrefixes(List<String> beginnings) {
    return new CellQuery(
        families, versions, since, asOf, keysOnly, List.copyOf(beginnings), maxBytes);
  }

  public CellQuery withMaxBytes(long bytes) {
    return new CellQuery(families, versions, since, asOf, keysOnly, prefixes, bytes);
  }

  /** Reads no more than it takes to know that a row has such cells. */
  public CellQuery rowKeysOnly() {
    return withoutValues().withMaxBytes(0);
  }
}
