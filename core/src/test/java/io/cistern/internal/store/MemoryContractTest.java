package io.cistern.internal.store;

/** The contract on the in-memory port. */
class MemoryContractTest extends WholeContract {
  private final StoreFixture memory = MemoryFixture.create();

  @Override
  protected StoreFixture shared() {
    return memory;
  }

  @Override
  protected int modelSteps() {
    return 1200;
  }
}
