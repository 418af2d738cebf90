package io.cistern.internal.collection;

import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.TableSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The table and column families of one collection.
 *
 * <p>HBase caps versions by family, so the shared table has three, and a collection writes to the
 * smallest that holds its count. It reads all three, because its count may have been another.
 */
record Families(ContainerInfo info) {
  static final String SHARED_TABLE = "collections";
  static final String DEFAULT = "d";
  static final int MOST_WITHOUT_JOURNAL = 100;

  private static final String MANY = "m";
  private static final String ALL = "a";
  private static final String JOURNAL = "j";

  static final TableSpec SHARED =
      new TableSpec(
          SHARED_TABLE,
          List.of(
              new TableSpec.Family(ALL, TableSpec.ALL_VERSIONS, true),
              new TableSpec.Family(DEFAULT, ContainerInfo.DEFAULT_VERSIONS, true),
              new TableSpec.Family(JOURNAL, 1, true),
              new TableSpec.Family(MANY, Marker.KEPT, true)));

  String table() {
    return info.table().orElse(SHARED_TABLE);
  }

  boolean isShared() {
    return info.table().isEmpty();
  }

  boolean hasJournal() {
    return info.versions() > MOST_WITHOUT_JOURNAL;
  }

  String marker() {
    return isShared() ? MANY : "cistern";
  }

  String journal() {
    return isShared() ? JOURNAL : "cistern_journal";
  }

  /** Returns the family to which a column is written. */
  String of(Column column) {
    if (!isShared()) {
      return column.family().isEmpty() ? DEFAULT : column.family();
    }
    return hasJournal() ? ALL : info.versions() > ContainerInfo.DEFAULT_VERSIONS ? MANY : DEFAULT;
  }

  /** Returns the cells that make up a row as it is now. */
  CellQuery latest() {
    return CellQuery.LATEST.inFamilies(read().toArray(String[]::new));
  }

  /** Returns the cells of a row's kept versions, and enough to tell whether there were more. */
  CellQuery history() {
    List<String> families = new ArrayList<>(read());
    if (hasJournal()) {
      families.add(journal());
    }
    int versions = hasJournal() ? Integer.MAX_VALUE : info.versions() + 1;
    return CellQuery.LATEST.inFamilies(families.toArray(String[]::new)).withVersions(versions);
  }

  /** Returns the least that a table of the collection's own must have. */
  List<TableSpec.Family> needed() {
    List<TableSpec.Family> needed = new ArrayList<>();
    for (String name : read()) {
      needed.add(
          new TableSpec.Family(name, name.equals(marker()) ? Marker.KEPT : info.versions(), true));
    }
    if (hasJournal()) {
      needed.add(new TableSpec.Family(journal(), 1, true));
    }
    return needed;
  }

  private List<String> read() {
    return isShared()
        ? List.of(ALL, DEFAULT, MANY)
        : Stream.concat(info.schema().valueColumns().stream().map(this::of), Stream.of(marker()))
            .distinct()
            .toList();
  }
}
