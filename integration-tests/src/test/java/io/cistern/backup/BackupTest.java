package io.cistern.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.hbase.Cistern;
import io.cistern.hbase.HBaseStorage;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
  record Reading(@RowKey Instant time, double liters) {}

  record Account(@RowKey String id, String name) {}

  @TempDir Path folder;

  @Test
  void aBackupMovesAnEmbeddedStoreToAClusterWithItsHistory() throws Exception {
    Path data = folder.resolve("store");
    Path backup = folder.resolve("my backup");
    Cli embedded = Cli.with("--data", data.toString());
    Instant beforeCorrection;
    Outcome.of(embedded.process("start")).ok();
    try (Store store = Cistern.builder().data(data).open()) {
      beforeCorrection = fill(store);
      assertThat(Outcome.of(embedded.process("backup", backup)).ok().err()).hasLineCount(1);
      assertThat(embedded.run("backup", backup).expect(1).err()).contains("not an empty folder");
    } finally {
      embedded.run("stop").ok();
    }

    String namespace = SharedCluster.newNamespace();
    Cli cluster = SharedCluster.get().cli(namespace);
    cluster.run("restore", backup).ok();

    try (Store store = SharedCluster.open(namespace)) {
      check(store, beforeCorrection);
    }
    assertThat(cluster.run("restore", backup).expect(1).err()).contains("holds data");
    assertThat(cluster.run("restore", folder).expect(1).err()).contains("not a finished backup");
    Files.writeString(folder.resolve("cistern-backup.json"), "{\"version\": 3}");
    assertThat(cluster.run("restore", folder).expect(1).err()).contains("format is version 3");
  }

  @Test
  @Tag("slow")
  void aBackupOnHdfsComesBackIntoAnEmbeddedStore() throws Exception {
    String backup = SharedCluster.hbase().getConfiguration().get("fs.defaultFS") + "/backups/one";
    Instant beforeCorrection;
    try (Store store = SharedCluster.newStore()) {
      beforeCorrection = fill(store);
      Cli.on(store).run("backup", backup).ok();
    }

    Path data = folder.resolve("store");
    Cli embedded = Cli.with("--data", data.toString());
    Outcome.of(embedded.process("restore", backup)).ok();

    Outcome.of(embedded.process("start")).ok();
    try (Store store = Cistern.builder().data(data).open()) {
      check(store, beforeCorrection);
    } finally {
      embedded.run("stop").ok();
    }
  }

  @Test
  @Tag("slow")
  void aRegionThatWasJustSplitAndAStoreThatWasJustRestoredBackUpWhole() throws Exception {
    Instant beforeCorrection;
    try (Store store = SharedCluster.newStore();
        Admin admin = store.unwrap(HBaseStorage.class).connection().getAdmin()) {
      beforeCorrection = fill(store);
      store.putTimeSeries("READING_z", Reading.class).put(new Reading(Instant.EPOCH, 3));
      TableName series = store.unwrap(HBaseStorage.class).tableName("series");
      // Without compactions, both halves go on referring to their parent's file.
      admin.modifyTable(
          TableDescriptorBuilder.newBuilder(admin.getDescriptor(series))
              .setCompactionEnabled(false)
              .build());
      admin.flush(series);
      byte[] region = admin.getRegions(series).get(0).getRegionName();
      admin.splitRegionAsync(region, "READING_m".getBytes(UTF_8)).get();
      Backup.take(store, folder.resolve("0").toString());
    }
    for (int generation = 0; generation < 2; generation++) {
      String namespace = SharedCluster.newNamespace();
      SharedCluster.get().cli(namespace).run("restore", folder.resolve("" + generation)).ok();
      try (Store store = SharedCluster.open(namespace)) {
        check(store, beforeCorrection);
        assertThat(store.timeSeries("READING_z", Reading.class).get(Instant.EPOCH)).isPresent();
        Backup.take(store, folder.resolve("" + (generation + 1)).toString());
      }
    }
  }

  private static Instant fill(Store store) throws InterruptedException {
    store.putCollection("ACCOUNTS", Account.class).put(new Account("A-1", "Ada"));
    TimeSeries<Reading> series = store.putTimeSeries("READING_a", Reading.class);
    series.put(new Reading(Instant.EPOCH, 1));
    Instant beforeCorrection = store.now();
    while (!store.now().isAfter(beforeCorrection)) {
      Thread.sleep(1);
    }
    series.put(new Reading(Instant.EPOCH, 2));
    return beforeCorrection;
  }

  private static void check(Store store, Instant beforeCorrection) {
    assertThat(store.collection("ACCOUNTS", Account.class).get("A-1"))
        .contains(new Account("A-1", "Ada"));
    TimeSeries<Reading> series = store.timeSeries("READING_a", Reading.class);
    assertThat(series.get(Instant.EPOCH)).contains(new Reading(Instant.EPOCH, 2));
    assertThat(series.asOf(beforeCorrection).get(Instant.EPOCH))
        .contains(new Reading(Instant.EPOCH, 1));
  }
}
