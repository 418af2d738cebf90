package io.cistern.faults.continuous;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.apache.hadoop.hbase.wal.WALEdit;

/**
 * The faults that happen inside a region server. It runs in every region of the store, and gives
 * each server a clock of its own for as long as a thread works on such a region.
 */
public final class Saboteur implements RegionCoprocessor, RegionObserver {
  /** Where in a request a fault strikes. */
  enum Point {
    BEFORE_PUT,
    AFTER_WRITE,
    AFTER_SCAN
  }

  interface Strike {
    void run() throws IOException;
  }

  private record Trap(Point point, String table) {}

  /** Every clock is behind the machine's, since a fast one would pass each request's deadline. */
  private static final long ORIGIN_MILLIS = -Duration.ofDays(365).toMillis();

  private static final ThreadLocal<Long> THREAD_OFFSET = ThreadLocal.withInitial(() -> 0L);
  private static final Map<ServerName, Long> OFFSETS = new ConcurrentHashMap<>();
  private static final Map<ServerName, CountDownLatch> PAUSES = new ConcurrentHashMap<>();
  private static final Map<Trap, Strike> TRAPS = new ConcurrentHashMap<>();

  static void takeOverClocks() {
    EnvironmentEdgeManager.injectEdge(() -> System.currentTimeMillis() + THREAD_OFFSET.get());
  }

  static void giveBackClocks() {
    EnvironmentEdgeManager.reset();
  }

  static void setClock(ServerName server, Duration offset) {
    OFFSETS.put(server, offset.toMillis());
  }

  static Duration clockOf(ServerName server) {
    return Duration.ofMillis(OFFSETS.getOrDefault(server, 0L));
  }

  /** Keeps every request to the server waiting for so long. */
  static void pause(ServerName server, Duration length) throws InterruptedException {
    CountDownLatch end = new CountDownLatch(1);
    PAUSES.put(server, end);
    try {
      Thread.sleep(length.toMillis());
    } finally {
      end.countDown();
    }
  }

  /** Strikes the table's next request. Returns false if none came in time. */
  static boolean strikeNext(Point point, String table, Strike strike) throws InterruptedException {
    CountDownLatch struck = new CountDownLatch(1);
    Trap trap = new Trap(point, table);
    TRAPS.put(
        trap,
        () -> {
          struck.countDown();
          strike.run();
        });
    return struck.await(3, TimeUnit.SECONDS) || TRAPS.remove(trap) == null;
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void postStartRegionOperation(
      ObserverContext<RegionCoprocessorEnvironment> context, Region.Operation operation) {
    ServerName server = context.getEnvironment().getServerName();
    Optional.ofNullable(PAUSES.get(server)).ifPresent(Uninterruptibles::awaitUninterruptibly);
    THREAD_OFFSET.set(Math.min(0, ORIGIN_MILLIS + OFFSETS.getOrDefault(server, 0L)));
  }

  @Override
  public void postCloseRegionOperation(
      ObserverContext<RegionCoprocessorEnvironment> context, Region.Operation operation) {
    THREAD_OFFSET.remove();
  }

  @Override
  public void prePut(ObserverContext<RegionCoprocessorEnvironment> context, Put put, WALEdit edit)
      throws IOException {
    spring(Point.BEFORE_PUT, context);
  }

  @Override
  public void postBatchMutateIndispensably(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch,
      boolean success)
      throws IOException {
    if (success) {
      spring(Point.AFTER_WRITE, context);
    }
  }

  @Override
  public boolean postScannerNext(
      ObserverContext<RegionCoprocessorEnvironment> context,
      InternalScanner scanner,
      List<Result> results,
      int limit,
      boolean hasNext)
      throws IOException {
    spring(Point.AFTER_SCAN, context);
    return hasNext;
  }

  private static void spring(Point point, ObserverContext<RegionCoprocessorEnvironment> context)
      throws IOException {
    String table = context.getEnvironment().getRegionInfo().getTable().getQualifierAsString();
    Strike strike = TRAPS.remove(new Trap(point, table));
    if (strike != null) {
      strike.run();
    }
  }
}
