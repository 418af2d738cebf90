package io.cistern.internal.collection;

import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.NotFoundException;
import io.cistern.Order;
import io.cistern.UnavailableException;
import io.cistern.container.IndexInfo;
import io.cistern.container.KeyRange;
import io.cistern.container.Names;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.catalog.Purge;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.Tokens;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Creates and drops indexes while writers carry on. */
record Indexing(Storage storage, Catalog catalog, Layouts layouts, IndexWriter writer) {
  static Index require(Layout layout, String name) {
    return layout.indexes().stream()
        .filter(index -> isNamed(index.info(), name))
        .findFirst()
        .orElseThrow(
            () ->
                new NotFoundException(
                    "Cannot find the index '" + name + "' of " + layout.info().name()));
  }

  /**
   * Declares the index, which makes every writer keep it, then indexes the rows that are there. A
   * second call finishes what a first one left undone.
   */
  void create(Layout before, String name, List<String> columns) {
    String container = before.info().name();
    Names.checkIndex(name);
    List<String> names =
        columns.stream()
            .map(c -> before.schema().column(before.schema().require(c)).name())
            .toList();
    if (before.info().indexes().stream()
        .anyMatch(old -> isNamed(old, name) && old.ready() && old.columns().equals(names))) {
      return;
    }
    IndexInfo wanted = new IndexInfo(name, names, Tokens.random(), false);
    Layout layout = layouts.of(alter(container, all -> declared(container, all, wanted)));
    String id = require(layout, name).info().id();
    try {
      RowReader reader = new RowReader(storage, RowReader.PRESENT);
      reader
          .scan(layout, List.of(KeyRange.ALL), Order.ASCENDING)
          .pages(RowReader.PAGE_ROWS)
          .forEach(rows -> writer.putEntries(rows, index -> index.info().id().equals(id)));
    } catch (UnavailableException e) {
      throw e;
    } catch (CisternException e) {
      drop(layout, name);
      throw e;
    }
    alter(
        container,
        all ->
            Lists.transform(
                all, i -> i.id().equals(id) ? new IndexInfo(i.name(), i.columns(), id, true) : i));
  }

  void drop(Layout layout, String name) {
    Index index = require(layout, name);
    alter(
        layout.info().name(),
        all -> all.stream().filter(other -> !other.id().equals(index.info().id())).toList());
    Purge.rows(storage, Families.SHARED_TABLE, index.allEntries(), () -> true);
  }

  private Definition alter(String container, UnaryOperator<List<IndexInfo>> change) {
    return catalog.alter(
        container, old -> old.withInfo(old.info().withIndexes(change.apply(old.info().indexes()))));
  }

  private static List<IndexInfo> declared(String container, List<IndexInfo> all, IndexInfo wanted) {
    for (IndexInfo old : all) {
      if (isNamed(old, wanted.name())) {
        if (!old.columns().equals(wanted.columns())) {
          throw new CisternException(
              "Cannot create the index '%s' of %s on %s: it exists, on %s"
                  .formatted(wanted.name(), container, wanted.columns(), old.columns()));
        }
        return all;
      }
    }
    return Stream.concat(all.stream(), Stream.of(wanted)).toList();
  }

  private static boolean isNamed(IndexInfo index, String name) {
    return Names.fold(index.name()).equals(Names.fold(name));
  }
}
