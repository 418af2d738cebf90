package io.cistern.testing;

import com.google.common.base.Suppliers;
import io.cistern.container.Store;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.HBaseTestingUtility;

/**
 * The one cluster of this JVM, started on first use and left to die with the JVM. Tests keep apart
 * by namespace, and never stop its servers. A new store creates tables, so share one within a
 * class.
 */
public final class SharedCluster {
  private static final Supplier<MiniCluster> CLUSTER =
      Suppliers.memoize(() -> new MiniCluster(1, Map.of()));
  private static final AtomicInteger NAMESPACES = new AtomicInteger();

  private SharedCluster() {}

  public static MiniCluster get() {
    return CLUSTER.get();
  }

  /** Returns a namespace that no other test has. */
  public static String newNamespace() {
    return "test" + NAMESPACES.incrementAndGet();
  }

  /** Opens an empty store. Close it. */
  public static Store newStore() {
    return open(newNamespace());
  }

  /** Opens the store in this namespace on a connection of its own, as a second client. Close it. */
  public static Store open(String namespace) {
    return get().store(namespace).open();
  }

  /** Returns the folder for {@code --conf}. */
  public static Path confFolder() {
    return get().confFolder();
  }

  /** Returns the servers, to flush, compact or split a table. */
  public static HBaseTestingUtility hbase() {
    return get().hbase();
  }
}
