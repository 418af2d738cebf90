package io.cistern.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.ObjectArrays;
import io.cistern.container.Store;
import io.cistern.internal.series.SeriesTable;
import io.cistern.internal.store.StorageStore;
import io.cistern.testing.Cli;
import io.cistern.testing.MiniCluster;
import io.cistern.testing.Outcome;
import io.cistern.testing.Tripwire;
import io.cistern.testing.Tripwire.Event;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Servers die and regions change in the middle of commands, on a cluster of its own. */
@Tag("slow")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ClusterFaultsTest {
  private static final int METERS = 300;
  private static final String STORMY = "stormy";
  private static final TableName SERIES = TableName.valueOf(STORMY, SeriesTable.NAME);
  private static final TableName COLLECTIONS = TableName.valueOf(STORMY, "collections");

  /** Late enough to be in the middle of a scan, whose replies hold a dozen rows here. */
  private static final int MID_SCAN = 8;

  @TempDir static Path folder;
  private static MiniCluster cluster;
  private static Cli calm;
  private static Cli stormy;
  private static Store store;
  private static Admin admin;
  private static int months;

  private Month month;
  private String expected;

  @BeforeAll
  static void start() throws IOException {
    cluster =
        new MiniCluster(
            3,
            Map.of(
                "dfs.replication",
                "2",
                "dfs.client.block.write.replace-datanode-on-failure.best-effort",
                "true",
                "hbase.client.retries.number",
                "100",
                "hbase.server.scanner.max.result.size",
                "16384",
                "hbase.lease.recovery.first.pause",
                "200",
                StorageStore.SETTLING_WINDOW,
                "PT0.3S"));
    calm = cluster.cli("calm");
    stormy = cluster.cli(STORMY);
    Month first = Month.write(folder, 0, METERS);
    first.addAccounts(calm);
    first.addAccounts(stormy);
    store = cluster.store(STORMY).open();
    admin = cluster.hbase().getAdmin();
    admin.balancerSwitch(false, true);
    Tripwire.install(admin, SERIES);
    Tripwire.install(admin, COLLECTIONS);
  }

  @AfterAll
  static void stop() throws IOException {
    store.close();
    cluster.close();
  }

  @BeforeEach
  void nextMonth() throws IOException {
    month = Month.write(folder, months++, METERS);
    expected = month.undisturbed(calm);
  }

  @Test
  void regionServersDieDuringImportAndBilling() throws Exception {
    try (Feed feed = new Feed()) {
      during(SERIES, Event.ROW_STORED, 100, ClusterFaultsTest::replace, month.importing());
      feed.resume(store);
      assertBilled(
          during(
              SERIES, Event.SCAN_GOES_ON, MID_SCAN, ClusterFaultsTest::replace, month.billing()));
      feed.pause();
      feed.assertStored(store);
    }
  }

  @Test
  void aRegionServerDiesWhileBillsAreWritten() {
    stormy.run(month.importing()).ok();
    assertBilled(
        during(COLLECTIONS, Event.ROW_STORED, 50, ClusterFaultsTest::replace, month.billing()));
  }

  @Test
  void dataNodesDieDuringImportAndBilling() throws Exception {
    var hdfs = cluster.hbase().getDFSCluster();
    var stopped = new AtomicReference<org.apache.hadoop.hdfs.MiniDFSCluster.DataNodeProperties>();
    Tripwire.Fault fault = server -> stopped.set(hdfs.stopDataNode(0));
    during(SERIES, Event.ROW_STORED, 100, fault, month.importing());
    hdfs.restartDataNode(stopped.get(), true);
    hdfs.waitActive();
    admin.flush(SERIES);
    Outcome bills = during(SERIES, Event.SCAN_GOES_ON, MID_SCAN, fault, month.billing());
    hdfs.restartDataNode(stopped.get(), true);
    hdfs.waitActive();
    assertBilled(bills);
  }

  @Test
  void regionsSplitMoveAndMergeDuringScans() throws Exception {
    stormy.run(month.importing()).ok();
    Tripwire.Fault split =
        server ->
            admin
                .splitRegionAsync(
                    regions().get(0).getRegionName(), "READING_m150#2026".getBytes(UTF_8))
                .get();
    Tripwire.Fault move =
        server -> {
          for (RegionInfo region : admin.getRegions(server)) {
            if (region.getTable().equals(SERIES)) {
              ServerName other = Iterables.find(admin.getRegionServers(), s -> !s.equals(server));
              admin.move(region.getEncodedNameAsBytes(), other);
            }
          }
        };
    Tripwire.Fault merge =
        server ->
            admin
                .mergeRegionsAsync(
                    regions().stream().map(RegionInfo::getRegionName).toArray(byte[][]::new), false)
                .get();
    Object[] dryRun = ObjectArrays.concat(month.billing(), "--dry-run");
    // In a process of its own, to see that HBase's retries print nothing at the user.
    Future<?> struck = Tripwire.arm(SERIES, Event.SCAN_GOES_ON, MID_SCAN, split);
    Outcome own = Outcome.of(stormy.process(dryRun)).ok();
    assertThat(struck).isDone();
    assertSameBills(own);
    assertThat(own.err()).doesNotContain("Exception");
    assertSameBills(during(SERIES, Event.SCAN_GOES_ON, MID_SCAN, move, dryRun));
    assertThat(regions()).hasSize(2);
    // HBase merges regions only once they no longer refer to their parent's files.
    for (var region :
        cluster.hbase().getMiniHBaseCluster().getLiveRegionServerThreads().stream()
            .flatMap(thread -> thread.getRegionServer().getRegions(SERIES).stream())
            .toList()) {
      region.waitForFlushesAndCompactions();
      region.compact(true);
      for (var family : region.getStores()) {
        family.closeAndArchiveCompactedFiles();
      }
    }
    assertBilled(during(SERIES, Event.SCAN_GOES_ON, MID_SCAN, merge, month.billing()));
    assertThat(regions()).hasSize(1);
  }

  @Test
  void aRunWhoseTaskFailsAfterWritingLeavesNothing() {
    stormy.run(month.importing()).ok();
    Future<?> fault =
        Tripwire.arm(
            COLLECTIONS,
            Event.ROW_STORED,
            50,
            server -> {
              throw new IOException("a planted failure");
            });
    assertThat(stormy.run(month.billing()).expect(1).err()).contains("a planted failure");
    assertThat(fault).isDone();
    assertThat(month.assertWholeOrAbsent(store)).isFalse();
    assertBilled(stormy.run(month.billing()).ok());
  }

  @Test
  void aSecondRunForThePeriodStartsAndEndsDuringTheFirst() {
    stormy.run(month.importing()).ok();
    Tripwire.Fault rival = server -> assertSameBills(stormy.run(month.billing()));
    assertBilled(during(SERIES, Event.SCAN_GOES_ON, MID_SCAN, rival, month.billing()));
  }

  @Test
  void aRunSeesNeitherTheImportNorThePackThatGoOnBesideIt() throws IOException {
    stormy.run(month.importing()).ok();
    Town revised = month.town().withSeed(-1);
    TownFiles corrections = new TownFiles(folder.resolve("corrections"));
    corrections.write(revised, TownFiles.Sort.TIME);
    Tripwire.Fault upkeep =
        server -> {
          stormy.run("import", corrections.readings()).ok();
          stormy.run("pack").ok();
        };
    assertSameBills(during(SERIES, Event.SCAN_GOES_ON, MID_SCAN, upkeep, month.billing()));
    assertThat(stormy.run(month.billing()).ok().csv())
        .allSatisfy(bill -> assertThat(bill).containsEntry("revision", "2"));
  }

  private static Outcome during(
      TableName table, Event event, int nth, Tripwire.Fault fault, Object... command) {
    Future<?> struck = Tripwire.arm(table, event, nth, fault);
    Outcome outcome = stormy.run(command).ok();
    assertThat(struck).succeedsWithin(Duration.ofMinutes(2));
    return outcome;
  }

  /**
   * A bill's number has its run's, which counts otherwise in another store, and not in a dry run.
   */
  private void assertSameBills(Outcome bills) {
    String number = "\\d+-A-\\d+-\\d{8}";
    assertThat(bills.out().replaceAll(number, "")).isEqualTo(expected.replaceAll(number, ""));
  }

  private void assertBilled(Outcome bills) {
    assertSameBills(bills);
    assertThat(month.assertWholeOrAbsent(store)).isTrue();
    month.assertStored(store);
  }

  /** Kills a region server without a flush or a goodbye, having started another for its place. */
  private static void replace(ServerName server) throws IOException {
    cluster.hbase().getMiniHBaseCluster().startRegionServer();
    cluster.hbase().getMiniHBaseCluster().killRegionServer(server);
  }

  private static List<RegionInfo> regions() throws IOException {
    return admin.getRegions(SERIES);
  }
}
