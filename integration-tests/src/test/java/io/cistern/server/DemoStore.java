package io.cistern.server;

import com.google.common.base.Suppliers;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.Store;
import io.cistern.testing.Cli;
import io.cistern.testing.SharedCluster;
import java.nio.file.Path;
import java.util.function.Supplier;

/** The store that {@code cistern demo} leaves, made once. Each test changes its own accounts. */
final class DemoStore {
  private static final Supplier<DemoStore> SHARED = Suppliers.memoize(DemoStore::new);

  final Store store = SharedCluster.newStore();
  final Cli cli =
      Cli.on(store).withVariable("XDG_DATA_HOME", Path.of("target").toAbsolutePath().toString());
  final String firstOutput = cli.run("demo").ok().out();
  final String secondOutput = cli.run("demo").ok().out();
  final int runsAfterBoth = new Bills(store).runs().size();

  private DemoStore() {}

  static DemoStore get() {
    return SHARED.get();
  }
}
