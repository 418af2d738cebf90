package io.cistern.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Settings;
import io.cistern.container.Store;
import io.cistern.hbase.Cistern;
import io.cistern.hbase.HBaseStorage;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.store.StorageStore;
import io.cistern.internal.store.StoreFixture;
import io.cistern.testing.SharedCluster;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Two connections to one store on the shared cluster. */
record HBaseFixture(HBaseStorage storage, Store store, Store other)
    implements StoreFixture, AutoCloseable {
  /** Every change to the catalog waits out one lease. */
  private static final Settings QUICK =
      new Settings(Map.of(StorageStore.LEASE, "PT0.02S", StorageStore.SETTLING_WINDOW, "PT0S"));

  static HBaseFixture open(Function<HBaseStorage, Storage> wrapper) {
    Cistern.Builder builder = SharedCluster.get().store(SharedCluster.newNamespace());
    HBaseStorage storage = builder.openStorage();
    return new HBaseFixture(
        storage,
        new StorageStore(wrapper.apply(storage), QUICK),
        new StorageStore(wrapper.apply(builder.openStorage()), QUICK));
  }

  @Override
  public void afterEachUpkeep(String container, Runnable check) {
    List<Regions> tables =
        Stream.of("collections", "series", "catalog")
            .map(table -> new Regions(storage, table))
            .toList();
    tables.forEach(Regions::flush);
    check.run();
    tables.forEach(Regions::compact);
    check.run();
    tables.subList(0, 2).forEach(table -> assertThat(table.splitInside(container)).isTrue());
    check.run();
  }

  @Override
  public void close() {
    store.close();
    other.close();
  }
}
