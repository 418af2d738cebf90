package io.cistern.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.storage.Storage;
import io.cistern.query.Query;
import org.junit.jupiter.api.Test;

/** A program that lacks the library which owns a collection. */
class CollectionRulesTest {
  record Entry(@RowKey String id) {}

  @Test
  void rowsThatOnlyALibraryCanJudgeAreNotShownWithoutIt() {
    MemoryStorage storage = new MemoryStorage();
    StorageStore owner = MemoryStores.on(storage);
    owner.putCollection("LEDGER", Entry.class).put(new Entry("a"));
    Query all = Query.parse("SELECT * FROM LEDGER");
    assertThat(all.run(owner).toList()).hasSize(1);

    owner.catalog().alter("LEDGER", old -> old.withFilterOf("some-ledger"));
    owner.containers().addColumn("LEDGER", Column.of("note", ColumnType.STRING));

    assertThatThrownBy(() -> all.run(MemoryStores.on(storage)).toList())
        .hasMessage("Cannot tell which rows of LEDGER count: add some-ledger to the class path");
  }

  @Test
  void aStoreHasOnlyTheLayersThatItStandsOn() {
    MemoryStorage storage = new MemoryStorage();
    Store store = MemoryStores.on(storage);

    assertThat(store.unwrap(Storage.class)).isSameAs(storage);
    assertThatThrownBy(() -> store.unwrap(Thread.class)).hasMessageContaining("it has no Thread");
  }
}
