package io.cistern.internal.storage;

class MemoryStorageTest extends StorageContract {
  private final MemoryStorage storage = new MemoryStorage();

  @Override
  protected Storage storage() {
    return storage;
  }
}
