package io.cistern.container;

import java.util.List;

/**
 * An index of a collection: over scalar columns, or over the bounding box of one geometry column.
 *
 * @param id tells this index's entries from those of a dropped one with the same name
 * @param ready false while the rows that were there before it are still being indexed
 */
public record IndexInfo(String name, List<String> columns, String id, boolean ready) {
  public IndexInfo {
    columns = List.copyOf(columns);
  }
}
