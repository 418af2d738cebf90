package io.cistern.store;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole contract, on the in-memory port. */
class MemoryContractTest {
  private final StoreFixture memory = MemoryFixture.create();

  @Nested
  class Rows extends CollectionContract {
    @Override
    protected StoreFixture fixture() {
      return memory;
    }
  }

  @Nested
  class Indexes extends IndexContract {
    @Override
    protected StoreFixture fixture() {
      return memory;
    }
  }

  @Nested
  class Series extends SeriesContract {
    @Override
    protected StoreFixture fixture() {
      return memory;
    }
  }

  @Nested
  class Faces extends FacesContract {
    @Override
    protected StoreFixture fixture() {
      return memory;
    }
  }

  @Nested
  class Models extends ModelContract {
    @Override
    protected StoreFixture fixture() {
      return memory;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void randomChangesAgreeWithAPlainModel(long seed) {
      runAgainstModel(seed, 400);
    }
  }
}
