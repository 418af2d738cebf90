package io.cistern.faults.continuous;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.UnavailableException;
import io.cistern.faults.continuous.Saboteur.Point;
import io.cistern.testing.MiniCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.MiniHBaseCluster;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.HStore;

/** Causes faults on a cluster, and counts those that took effect. Use it from one thread. */
final class Faults implements AutoCloseable {
  static final int SERVERS = 3;

  private static final List<String> TABLES =
      List.of("series", "series", "series", "collections", "collections", "clock", "catalog");
  private static final List<String> BUSY_TABLES = TABLES.subList(0, TABLES.size() - 1);
  private static final long RECOVERY_MILLIS = Duration.ofMinutes(3).toMillis();
  private static final int MOST_TRIES = 50;

  private interface Action {
    /** Returns whether the fault took effect. */
    boolean cause() throws Exception;
  }

  /**
   * A kind of fault.
   *
   * @param weight how many of 200 faults are of this kind
   * @param slow whether it takes seconds, during which quick faults go on
   */
  record Kind(String name, int weight, boolean slow, Action action) {}

  private final List<Kind> kinds =
      List.of(
          new Kind("region server killed", 3, true, () -> replaceServer(true)),
          new Kind("region server restarted", 1, true, () -> replaceServer(false)),
          new Kind("region server paused", 8, true, this::pauseServer),
          new Kind("data node restarted", 1, true, this::restartDataNode),
          new Kind("client cut off", 4, true, this::cutOffClient),
          new Kind("region moved", 14, true, this::moveRegion),
          new Kind("region split", 3, true, this::splitRegion),
          new Kind("regions merged", 2, true, this::mergeRegions),
          new Kind(
              "region flushed and compacted",
              6,
              true,
              () -> compact(open(anyRegion(table(TABLES))))),
          new Kind("write held past its time-out", 18, false, this::holdWrite),
          new Kind("write's reply lost", 42, false, () -> loseReply(new IOException("lost"))),
          new Kind(
              "write applied but failed",
              20,
              false,
              () -> loseReply(new DoNotRetryIOException("lost"))),
          new Kind("scan's reply lost", 30, false, this::loseScanReply),
          new Kind("clock stepped back", 24, false, () -> stepClock(false)),
          new Kind("clock stepped forward", 24, false, () -> stepClock(true)));

  private final HBaseTestingUtility hbase;
  private final MiniHBaseCluster servers;
  private final Admin admin;
  private final Clients clients;
  private final List<String> splitKeys;
  private final Random random;
  private final Multiset<String> caused = ConcurrentHashMultiset.create();
  private final ExecutorService slowLane = Executors.newSingleThreadExecutor();
  private Future<?> slowFault = Futures.immediateVoidFuture();
  private volatile Duration fastestClock = Duration.ofSeconds(30);

  /**
   * Spreads the readings over the servers, and sets their clocks up to 30 s apart.
   *
   * @param series the names of time series, inside which regions are split
   */
  Faults(MiniCluster cluster, Clients clients, List<String> series, long seed) throws Exception {
    this.hbase = cluster.hbase();
    this.servers = hbase.getMiniHBaseCluster();
    this.admin = hbase.getAdmin();
    this.clients = clients;
    this.splitKeys = series;
    this.random = new Random(seed);
    admin.balancerSwitch(false, true);
    for (int n = 0; n < SERVERS; n++) {
      Saboteur.setClock(liveServers().get(n), fastestClock.multipliedBy(n).dividedBy(SERVERS - 1));
      insist(new Kind("the first splits", 0, true, () -> splitRegion() && moveRegion()));
    }
  }

  /** Returns so many faults in a random order, with every kind among them if they are enough. */
  List<Kind> schedule(int count) {
    List<Kind> weighted = new ArrayList<>();
    kinds.forEach(kind -> weighted.addAll(Collections.nCopies(kind.weight(), kind)));
    List<Kind> schedule = new ArrayList<>(kinds);
    while (schedule.size() < count) {
      schedule.add(any(weighted));
    }
    Collections.shuffle(schedule, random);
    return schedule.subList(0, count);
  }

  void cause(Kind kind) throws Exception {
    Callable<Boolean> fault =
        () -> {
          insist(kind);
          return caused.add(kind.name());
        };
    if (kind.slow()) {
      slowFault.get();
      slowFault = slowLane.submit(fault);
    } else {
      fault.call();
    }
    Thread.sleep(random.nextInt(400));
  }

  Multiset<String> caused() {
    return TreeMultiset.create(caused);
  }

  /** Waits for the last fault, and for the cluster to recover. */
  void finish() throws Exception {
    slowFault.get();
    awaitRecovery();
  }

  @Override
  public void close() {
    slowLane.shutdownNow();
  }

  private void awaitRecovery() throws IOException {
    hbase.waitFor(
        RECOVERY_MILLIS, () -> !servers.getMaster().getServerManager().areDeadServersInProgress());
    hbase.waitUntilNoRegionsInTransition(RECOVERY_MILLIS);
  }

  /** HBase refuses some changes for a while after others, such as a split after a merge. */
  private void insist(Kind kind) throws Exception {
    Exception refusal = null;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      try {
        if (kind.action().cause()) {
          return;
        }
      } catch (IOException | ExecutionException | UnavailableException e) {
        refusal = e;
      }
      Thread.sleep(20L * tries);
    }
    throw new AssertionError("Cannot cause the fault: " + kind.name(), refusal);
  }

  /** Does not wait for the recovery, so the next faults may strike during it. */
  private boolean replaceServer(boolean kill) throws IOException {
    awaitRecovery();
    ServerName victim = serverOf(anyRegion(table(TABLES)));
    ServerName successor = servers.startRegionServer().getRegionServer().getServerName();
    Saboteur.setClock(successor, fastestClock.minusSeconds(random.nextInt(30)));
    if (kill) {
      servers.killRegionServer(victim);
    } else {
      servers.stopRegionServer(victim);
    }
    servers.waitForRegionServerToStop(victim, RECOVERY_MILLIS);
    hbase.waitFor(RECOVERY_MILLIS, () -> !liveServers().contains(victim));
    return true;
  }

  private boolean pauseServer() throws IOException, InterruptedException {
    Duration length = Duration.ofMillis(random.nextLong(200, 2 * Clients.RPC_TIMEOUT.toMillis()));
    Saboteur.pause(serverOf(anyRegion(table(TABLES))), length);
    return true;
  }

  private boolean restartDataNode() throws IOException {
    hbase.getDFSCluster().restartDataNode(random.nextInt(SERVERS), true);
    hbase.getDFSCluster().waitActive();
    return true;
  }

  private boolean cutOffClient() throws IOException {
    clients.cutOff(random);
    return true;
  }

  /** The client tries again and goes on, and the first try lands after later writes. */
  private boolean holdWrite() throws InterruptedException {
    Duration length = Clients.RPC_TIMEOUT.plusMillis(random.nextLong(200, 1500));
    return Saboteur.strikeNext(
        Point.BEFORE_PUT, any(BUSY_TABLES), () -> Uninterruptibles.sleepUninterruptibly(length));
  }

  private boolean loseReply(IOException instead) throws InterruptedException {
    return Saboteur.strikeNext(
        Point.AFTER_WRITE,
        any(BUSY_TABLES),
        () -> {
          throw instead;
        });
  }

  private boolean loseScanReply() throws InterruptedException {
    return Saboteur.strikeNext(
        Point.AFTER_SCAN,
        any(TABLES),
        () -> {
          throw new IOException("lost");
        });
  }

  /** Steps are from 10 ms to about three hours. One forward makes that clock the fastest. */
  private boolean stepClock(boolean forward) throws IOException {
    ServerName server = serverOf(anyRegion(table(TABLES)));
    Duration step = Duration.ofMillis((long) Math.pow(10, random.nextDouble(1, 7)));
    if (forward) {
      fastestClock = fastestClock.plus(step);
    }
    Saboteur.setClock(server, forward ? fastestClock : Saboteur.clockOf(server).minus(step));
    return true;
  }

  private boolean moveRegion() throws IOException {
    RegionInfo region = anyRegion(table(TABLES));
    List<ServerName> others = liveServers();
    others.remove(serverOf(region));
    ServerName target = any(others);
    admin.move(region.getEncodedNameAsBytes(), target);
    return target.equals(serverOf(region));
  }

  private boolean splitRegion() throws Exception {
    TableName series = table(List.of("series"));
    byte[] key = "%s#2017-%02d".formatted(any(splitKeys), random.nextInt(1, 13)).getBytes(UTF_8);
    for (RegionInfo region : admin.getRegions(series)) {
      if (region.containsRow(key)) {
        detach(region);
        admin
            .splitRegionAsync(region.getRegionName(), key)
            .get(RECOVERY_MILLIS, TimeUnit.MILLISECONDS);
        return true;
      }
    }
    return false;
  }

  private boolean mergeRegions() throws Exception {
    TableName series = table(List.of("series"));
    List<RegionInfo> regions = new ArrayList<>(admin.getRegions(series));
    if (regions.size() <= 2) {
      splitRegion();
      return false;
    }
    regions.sort(RegionInfo.COMPARATOR);
    int first = random.nextInt(regions.size() - 1);
    detach(regions.get(first));
    detach(regions.get(first + 1));
    admin.runCatalogJanitor();
    byte[][] pair = {regions.get(first).getRegionName(), regions.get(first + 1).getRegionName()};
    admin.mergeRegionsAsync(pair, false).get(RECOVERY_MILLIS, TimeUnit.MILLISECONDS);
    return true;
  }

  /** A region cannot split or merge while it refers to its parent's files. */
  private void detach(RegionInfo info) throws IOException {
    HRegion region = open(info);
    if (region.hasReferences()) {
      region.waitForFlushesAndCompactions();
      compact(region);
    }
  }

  private static boolean compact(HRegion region) throws IOException {
    region.flush(true);
    region.compact(true);
    for (HStore family : region.getStores()) {
      family.closeAndArchiveCompactedFiles();
    }
    return true;
  }

  private HRegion open(RegionInfo info) throws IOException {
    for (HRegion region : servers.getRegions(info.getTable())) {
      if (region.getRegionInfo().equals(info) && region.isAvailable()) {
        return region;
      }
    }
    throw new IOException(info + " is not open");
  }

  private TableName table(List<String> among) {
    return TableName.valueOf(Clients.NAMESPACE, any(among));
  }

  private RegionInfo anyRegion(TableName table) throws IOException {
    return any(admin.getRegions(table));
  }

  private ServerName serverOf(RegionInfo region) throws IOException {
    ServerName server =
        servers
            .getMaster()
            .getAssignmentManager()
            .getRegionStates()
            .getRegionServerOfRegion(region);
    if (!liveServers().contains(server)) {
      throw new IOException(region + " is on no live server");
    }
    return server;
  }

  private List<ServerName> liveServers() {
    List<ServerName> live = servers.getMaster().getServerManager().getOnlineServersList();
    Collections.sort(live);
    return live;
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
