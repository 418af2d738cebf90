package io.cistern.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.hbase.folder.EmbeddedServer;
import io.cistern.hbase.folder.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** ZooKeeper, a master and a region server, from their start to their stop. */
final class Servers implements EmbeddedServer.Running {
  private static final Logger LOG = LoggerFactory.getLogger(Servers.class);

  /** Long enough to replay a large log after a crash. */
  private static final Duration START_TIMEOUT = Duration.ofMinutes(5);

  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(60);

  private @Nullable SteadyClock clock;
  private @Nullable LocalZooKeeper zooKeeper;
  private @Nullable PromptMaster master;
  private @Nullable HRegionServer regionServer;

  void start(DataFolder folder, Configuration properties, Path keyFile, Endpoint previous)
      throws IOException, InterruptedException {
    // Lets the servers register their metrics again when a process starts a second store.
    DefaultMetricsSystem.setMiniClusterMode(true);
    Path scratch = Files.createTempDirectory(folder.scratch(), "hbase-");
    zooKeeper =
        new LocalZooKeeper(
            Files.createDirectories(scratch.resolve("zookeeper")),
            ServerConfiguration.ifFree(previous.zooKeeperPort()));
    Configuration configuration =
        ServerConfiguration.of(folder, scratch, properties, previous, zooKeeper.port());
    ServerConfiguration.admitOnlyTheOwner(configuration, keyFile);
    clock = SteadyClock.install(LastRun.newestTimestamp(folder.hbase(), configuration) + 1);
    PromptMaster newMaster = new PromptMaster(new Configuration(configuration));
    master = newMaster;
    newMaster.start();
    regionServer = new PromptRegionServer(new Configuration(configuration));
    // A region server that reports too early is turned away, and sleeps before it tries again.
    await(newMaster, newMaster::acceptsRegionServers);
    regionServer.start();
    await(
        newMaster,
        () ->
            newMaster.isInitialized()
                && !newMaster.getAssignmentManager().hasRegionsInTransition()
                && newMaster.getMasterProcedureExecutor().getActiveProcIds().isEmpty());
  }

  private void await(PromptMaster watched, BooleanSupplier condition)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
    while (!condition.getAsBoolean()) {
      if (!isAlive()) {
        throw new IOException("HBase gave up; its log says why. " + watched.abortReason());
      } else if (System.nanoTime() - deadline > 0) {
        throw new IOException("HBase was not ready in " + START_TIMEOUT.toMinutes() + " minutes");
      }
      Thread.sleep(PromptMaster.POLL.toMillis());
    }
  }

  @Override
  public Endpoint endpoint() {
    return new Endpoint(
        ProcessHandle.current().pid(),
        requireNonNull(zooKeeper).port(),
        requireNonNull(master).getServerName().getPort(),
        requireNonNull(regionServer).getServerName().getPort());
  }

  @Override
  public boolean isAlive() {
    return Stream.of(master, regionServer)
        .allMatch(server -> server != null && !server.isStopped() && !server.isAborted());
  }

  /**
   * Every acknowledged write is on disk already. An orderly stop only makes the next start quick.
   */
  @Override
  public void close() {
    try (SteadyClock steady = clock;
        LocalZooKeeper last = zooKeeper) {
      if (master != null && isAlive()) {
        master.shutdown();
      }
      stop(regionServer);
      stop(master);
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot stop HBase in good order", e);
    }
  }

  private static void stop(@Nullable HRegionServer server) {
    if (server != null) {
      server.stop("The store is closing");
      Uninterruptibles.joinUninterruptibly(server, STOP_TIMEOUT);
    }
  }
}
