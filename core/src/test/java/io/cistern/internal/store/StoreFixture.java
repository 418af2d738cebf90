package io.cistern.internal.store;

import io.cistern.container.Store;
import io.cistern.internal.storage.Tokens;

/** Two clients of one store, and the upkeep that HBase may do beneath them at any time. */
public interface StoreFixture {
  Store store();

  /** Returns a second client, with a catalog cache of its own. */
  Store other();

  /**
   * Rearranges what is stored, as far as this kind of storage can: no answer may change.
   *
   * @param container a container to split regions inside of
   * @param check what must hold after each step
   */
  void afterEachUpkeep(String container, Runnable check);

  /** Returns a container name that no other test has. */
  static String newName() {
    return "T_" + Tokens.random();
  }
}
