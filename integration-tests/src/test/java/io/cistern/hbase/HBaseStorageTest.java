package io.cistern.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.NotFoundException;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.ConditionalChange;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StorageContract;
import io.cistern.internal.storage.TableSpec;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.metrics2.lib.MutableCounterLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class HBaseStorageTest extends StorageContract {
  private static final String TABLE = "adapter";
  private static HBaseStorage storage;

  @BeforeAll
  static void open() {
    storage = SharedCluster.get().store(SharedCluster.newNamespace()).openStorage();
    storage.createTable(new TableSpec(TABLE, List.of(new TableSpec.Family("f", 1, true))));
  }

  @AfterAll
  static void close() {
    storage.close();
  }

  @Override
  protected Storage storage() {
    return storage;
  }

  @Test
  void askingTheTimeOftenDoesNotPushItAhead() {
    // The servers are in this process, so they have this clock.
    IntStream.range(0, 1000)
        .parallel()
        .forEach(i -> assertThat(storage.now()).isLessThanOrEqualTo(System.currentTimeMillis()));
  }

  @Test
  void manyConditionalChangesEachGetTheirOwnAnswer() {
    List<byte[]> keys = keys("conditional", 3000);
    List<byte[]> thirds = Lists.transform(Lists.partition(keys, 3), three -> three.get(0));
    storage.write(TABLE, thirds.stream().map(HBaseStorageTest::put).toList());

    boolean[] applied =
        storage.writeIf(
            TABLE,
            keys.stream().map(k -> new ConditionalChange("f", "q", new byte[0], put(k))).toList());

    assertThat(IntStream.range(0, keys.size())).allMatch(i -> applied[i] == (i % 3 != 0));
    assertThat(storage.get(TABLE, keys, CellQuery.LATEST))
        .extracting(row -> row.cells().get(0).value())
        .containsExactlyElementsOf(keys);
  }

  @Test
  void aSkipScanOfMoreRangesThanOneFilterTakesMissesNone() {
    List<byte[]> keys = keys("skip", 21_000);
    storage.write(TABLE, keys.stream().map(HBaseStorageTest::put).toList());
    List<byte[]> wanted = Lists.transform(Lists.partition(keys, 2), two -> two.get(1));

    RowScan scan = RowScan.of(Lists.transform(wanted, RowRange::prefix), CellQuery.LATEST);

    assertThat(storage.scan(TABLE, scan).map(row -> new String(row.key(), UTF_8)).toList())
        .isEqualTo(Lists.transform(wanted, key -> new String(key, UTF_8)));
  }

  @Test
  void aWriteIsSyncedToDiskEvenIfItsTableDoesNotAskForThat() throws IOException {
    try (Admin admin = storage.connection().getAdmin()) {
      admin.modifyTable(
          TableDescriptorBuilder.newBuilder(admin.getDescriptor(storage.tableName(TABLE)))
              .setDurability(Durability.USE_DEFAULT)
              .build());
    }
    byte[] key = "synced".getBytes(UTF_8);
    List<Runnable> writes =
        List.of(
            () -> storage.write(TABLE, List.of(put(key))),
            () -> storage.writeIf(TABLE, List.of(new ConditionalChange("f", "q", key, put(key)))),
            () ->
                storage.write(
                    TABLE, List.of(RowChange.delete(key, List.of(new Cell("f", key, 1, key))))));

    for (Runnable write : writes) {
      long before = syncs();
      IntStream.range(0, 20).forEach(i -> write.run());
      assertThat(syncs() - before).isGreaterThanOrEqualTo(20);
    }
  }

  private static long syncs() {
    Object metrics = SharedCluster.hbase().getDFSCluster().getDataNodes().get(0).getMetrics();
    try {
      return ((MutableCounterLong) FieldUtils.readField(metrics, "fsyncCount", true)).value();
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void refusalsAreSentencesAndNotOutages() {
    byte[] key = "refused".getBytes(UTF_8);
    assertThatThrownBy(() -> storage.get("absent", List.of(key), CellQuery.LATEST))
        .isInstanceOf(NotFoundException.class)
        .hasMessageEndingWith(":absent: it does not exist");
    assertThatThrownBy(() -> storage.write("absent", List.of(put(key), put(key))))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(
            () ->
                storage.write(TABLE, List.of(RowChange.put(key, List.of(Cell.of("x", "q", key))))))
        .isExactlyInstanceOf(CisternException.class)
        .hasMessageEndingWith("Column family x does not exist");
    assertThatThrownBy(() -> storage.describeTable("no spaces"))
        .hasMessageStartingWith("Cannot name a table 'no spaces'");
  }

  private static List<byte[]> keys(String prefix, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> (prefix + (100_000 + i)).getBytes(UTF_8))
        .toList();
  }

  private static RowChange put(byte[] key) {
    return RowChange.put(key, List.of(Cell.of("f", "q", key)));
  }
}
