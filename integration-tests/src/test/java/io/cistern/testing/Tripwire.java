package io.cistern.testing;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.wal.WALEdit;

/**
 * Sets off a fault at an exact point of a command, from inside a mini cluster's region server. One
 * is armed at a time.
 */
public final class Tripwire implements RegionCoprocessor, RegionObserver {
  /** What the client has just done. */
  public enum Event {
    /** A row is stored, and the client has not been told yet. */
    ROW_STORED,
    /** A scan asks for its next rows. */
    SCAN_GOES_ON
  }

  /** What happens, given the server that is handling the request. */
  public interface Fault {
    void strike(ServerName server) throws Exception;
  }

  private record Armed(
      TableName table,
      Event event,
      AtomicInteger left,
      Fault fault,
      CompletableFuture<Void> done) {}

  private static final Map<TableName, CountDownLatch> STALLS = new ConcurrentHashMap<>();
  private static volatile Armed armed;

  /** Makes a table's regions watch for events. */
  public static void install(Admin admin, TableName table) throws IOException {
    admin.modifyTable(
        TableDescriptorBuilder.newBuilder(admin.getDescriptor(table))
            .setCoprocessor(Tripwire.class.getName())
            .build());
  }

  /**
   * Arms a fault for the nth event. If it throws, the client's request fails for good.
   *
   * @return done once the fault has struck, and failed if it threw
   */
  public static CompletableFuture<Void> arm(TableName table, Event event, int nth, Fault fault) {
    armed = new Armed(table, event, new AtomicInteger(nth), fault, new CompletableFuture<>());
    return armed.done();
  }

  /** Keeps the replies to all of a table's writes back until the latch opens. */
  public static void stall(TableName table, CountDownLatch end) {
    STALLS.put(table, end);
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void postPut(ObserverContext<RegionCoprocessorEnvironment> context, Put put, WALEdit edit)
      throws IOException {
    CountDownLatch stall = STALLS.get(context.getEnvironment().getRegionInfo().getTable());
    if (stall != null) {
      Uninterruptibles.awaitUninterruptibly(stall);
    }
    trip(context.getEnvironment(), Event.ROW_STORED);
  }

  @Override
  public boolean preScannerNext(
      ObserverContext<RegionCoprocessorEnvironment> context,
      InternalScanner scanner,
      List<Result> results,
      int limit,
      boolean hasNext)
      throws IOException {
    trip(context.getEnvironment(), Event.SCAN_GOES_ON);
    return hasNext;
  }

  private static void trip(RegionCoprocessorEnvironment region, Event event) throws IOException {
    Armed wire = armed;
    if (wire != null
        && wire.event() == event
        && wire.table().equals(region.getRegionInfo().getTable())
        && wire.left().decrementAndGet() == 0) {
      try {
        wire.fault().strike(region.getServerName());
        wire.done().complete(null);
      } catch (Exception e) {
        wire.done().completeExceptionally(e);
        throw new org.apache.hadoop.hbase.DoNotRetryIOException(e.getMessage());
      }
    }
  }
}
