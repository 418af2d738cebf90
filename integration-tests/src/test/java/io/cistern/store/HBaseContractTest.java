package io.cistern.store;

import com.google.common.base.Suppliers;
import io.cistern.internal.store.StoreFixture;
import io.cistern.internal.store.WholeContract;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;

/** The contract on HBase. Its model test goes on through a flush, a compaction and a split. */
class HBaseContractTest extends WholeContract {
  private final Supplier<HBaseFixture> hbase =
      Suppliers.memoize(() -> HBaseFixture.open(storage -> storage));

  @Override
  protected StoreFixture shared() {
    return hbase.get();
  }

  @Override
  protected int modelSteps() {
    return 200;
  }

  @AfterAll
  void close() {
    hbase.get().close();
  }
}
