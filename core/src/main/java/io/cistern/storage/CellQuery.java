package io.cistern.storage;

import java.util.List;

/**
 * Which cells of a row to read.
 *
 * @param families the families to read, or none for all
 * @param versions the most versions of each column
 * @param asOf the newest timestamp to read, included
 * @param keysOnly whether to leave the values empty
 */
public record CellQuery(List<String> families, int versions, long asOf, boolean keysOnly) {
  /** The newest version of every column. */
  public static final CellQuery LATEST = new CellQuery(List.of(), 1, Long.MAX_VALUE, false);

  public CellQuery inFamilies(String... names) {
    return new CellQuery(List.of(names), versions, asOf, keysOnly);
  }

  public CellQuery withVersions(int count) {
    return new CellQuery(families, count, asOf, keysOnly);
  }

  public CellQuery withAsOf(long timestamp) {
    return new CellQuery(families, versions, timestamp, keysOnly);
  }

  public CellQuery withoutValues() {
    return new CellQuery(families, versions, asOf, true);
  }
}
