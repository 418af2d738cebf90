package io.cistern.internal.store;

import io.cistern.Settings;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.storage.Storage;
import java.util.Map;

/** Stores for tests that need no HBase. Nothing in them waits for a lease or a settling window. */
public final class MemoryStores {
  public static final Settings NO_WAITING =
      new Settings(Map.of(StorageStore.LEASE, "PT0S", StorageStore.SETTLING_WINDOW, "PT0S"));

  private MemoryStores() {}

  public static StorageStore newStore() {
    return on(new MemoryStorage());
  }

  /** Opens one more client of the storage. */
  public static StorageStore on(Storage storage) {
    return new StorageStore(storage, NO_WAITING);
  }
}
