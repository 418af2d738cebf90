package io.cistern.internal.store;

import io.cistern.container.Store;
import io.cistern.internal.storage.MemoryStorage;

/** A store in memory, whose only upkeep is compaction. */
public record MemoryFixture(MemoryStorage storage, Store store, Store other)
    implements StoreFixture {
  public static MemoryFixture create() {
    MemoryStorage storage = new MemoryStorage();
    return new MemoryFixture(storage, MemoryStores.on(storage), MemoryStores.on(storage));
  }

  @Override
  public void afterEachUpkeep(String container, Runnable check) {
    storage.compact();
    check.run();
  }
}
