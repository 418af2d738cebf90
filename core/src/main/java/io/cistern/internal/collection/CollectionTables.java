package io.cistern.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.CisternException;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.internal.catalog.Purge;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.TableSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Makes the tables that collections need, and erases what is dropped. Thread-safe. */
final class CollectionTables {
  private final Storage storage;

  CollectionTables(Storage storage) {
    this.storage = storage;
  }

  void prepare(ContainerInfo info) {
    check(info);
    Families families = new Families(info);
    if (families.isShared()) {
      return;
    }

    Map<String, Integer> kept = new HashMap<>();
    createIfAbsent(new TableSpec(families.table(), families.needed()))
        .families()
        .forEach(family -> kept.put(family.name(), family.versions()));
    // Counts are never lowered: the table is the user's, and may hold more than this collection.
    List<TableSpec.Family> lacking =
        families.needed().stream()
            .filter(family -> kept.getOrDefault(family.name(), 0) < family.versions())
            .toList();
    if (!lacking.isEmpty()) {
      storage.alterTable(new TableSpec(families.table(), lacking));
    }
  }

  void purge(ContainerInfo info, BooleanSupplier stillDropped) {
    String table = new Families(info).table();
    if (storage.describeTable(table).isPresent()) {
      Purge.rows(
          storage, table, RowRange.prefix((info.name() + "#").getBytes(UTF_8)), stillDropped);
    }
    RowRange entries = RowRange.prefix(Index.prefixOf(info.name()).getBytes(UTF_8));
    Purge.rows(storage, Families.SHARED_TABLE, entries, stillDropped);
  }

  /** Looks first, which is quicker than creating and needs no right to create. */
  private TableSpec createIfAbsent(TableSpec table) {
    return storage
        .describeTable(table.name())
        .orElseGet(
            () -> {
              storage.createTable(table);
              return storage.describeTable(table.name()).orElse(table);
            });
  }

  private static void check(ContainerInfo info) {
    info.table().ifPresent(TableSpec::checkUsersOwn);
    for (Column column : info.schema().keyColumns()) {
      if (!KeyText.suits(column.type())) {
        throw refusal(info, column, "a key must be a scalar, not " + column.type());
      }
    }
    for (Column column : info.schema().valueColumns()) {
      if (!column.family().isEmpty() && info.table().isEmpty()) {
        throw refusal(info, column, "only a collection with a table of its own names families");
      }
      if (column.family().startsWith("cistern")) {
        throw refusal(info, column, "the family name '" + column.family() + "' is reserved");
      }
    }
    info.indexes().forEach(index -> new Index(info, index));
  }

  private static CisternException refusal(ContainerInfo info, Column column, String cause) {
    return new CisternException(
        "Cannot define the column '%s' of %s: %s".formatted(column.name(), info.name(), cause));
  }
}
