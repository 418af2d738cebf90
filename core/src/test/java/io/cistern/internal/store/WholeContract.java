package io.cistern.internal.store;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Every part of the store's contract. A test class for each kind of storage extends it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class WholeContract {
  /** Returns the fixture, which all tests share. */
  protected abstract StoreFixture shared();

  /** Returns how many random changes to compare with the model. */
  protected abstract int modelSteps();

  @Nested
  class Rows extends CollectionContract {
    @Override
    protected StoreFixture fixture() {
      return shared();
    }
  }

  @Nested
  class Indexes extends IndexContract {
    @Override
    protected StoreFixture fixture() {
      return shared();
    }
  }

  @Nested
  class Series extends SeriesContract {
    @Override
    protected StoreFixture fixture() {
      return shared();
    }
  }

  @Nested
  class Faces extends FacesContract {
    @Override
    protected StoreFixture fixture() {
      return shared();
    }
  }

  @Nested
  class Models extends ModelContract {
    @Override
    protected StoreFixture fixture() {
      return shared();
    }

    @Test
    void randomChangesAgreeWithAPlainModel() {
      runAgainstModel(Long.getLong("cistern.seed", 1), modelSteps());
    }
  }
}
