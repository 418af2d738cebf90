package io.cistern.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.cistern.hbase.HBaseStorage;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.store.StoreFixture;
import io.cistern.internal.store.WholeContract;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;

/**
 * The contract on an HBase that flushes, major-compacts and splits inside a container between a
 * test's writes and its reads: after the container's 1st, 2nd, 4th, 8th and so on write.
 */
@Tag("slow")
class RestlessHBaseContractTest extends WholeContract {
  private final Multiset<String> writes = HashMultiset.create();
  private final Set<String> split = new HashSet<>();
  private final Supplier<HBaseFixture> hbase =
      Suppliers.memoize(() -> HBaseFixture.open(Restless::new));

  private final class Restless extends ForwardingStorage {
    private final HBaseStorage storage;

    Restless(HBaseStorage storage) {
      super(storage);
      this.storage = storage;
    }

    @Override
    public void write(String table, List<RowChange> changes) {
      super.write(table, changes);
      if (!changes.isEmpty() && !table.equals("catalog")) {
        String key = new String(changes.get(0).key(), UTF_8);
        disturb(new Regions(storage, table), key.substring(0, key.indexOf('#', 1) + 1));
      }
    }
  }

  private synchronized void disturb(Regions regions, String prefix) {
    if (Integer.bitCount(writes.add(prefix, 1) + 1) == 1) {
      regions.flush();
      regions.compact();
      if (!prefix.isEmpty() && !split.contains(prefix) && regions.splitInside(prefix)) {
        split.add(prefix);
      }
    }
  }

  @Override
  protected StoreFixture shared() {
    return hbase.get();
  }

  @Override
  protected int modelSteps() {
    return 600;
  }

  @AfterAll
  void close() {
    hbase.get().close();
    assertThat(split).isNotEmpty();
  }
}
