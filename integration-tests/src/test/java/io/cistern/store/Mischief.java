package io.cistern.store;

import io.cistern.hbase.HBaseStorage;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.apache.hadoop.hbase.wal.WALEdit;

/**
 * A coprocessor for the shared cluster that gives a table a slow clock of its own, holds a write
 * back or loses its reply. It touches no other table.
 */
public final class Mischief implements RegionCoprocessor, RegionObserver {
  private static final Map<TableName, Long> MILLIS_BEHIND = new ConcurrentHashMap<>();
  private static final Map<TableName, Runnable> BEFORE_WRITE = new ConcurrentHashMap<>();
  private static final Map<TableName, Runnable> LOSE_REPLY = new ConcurrentHashMap<>();
  private static final ThreadLocal<Long> THREAD_BEHIND = ThreadLocal.withInitial(() -> 0L);

  static void install(HBaseStorage storage, String... tables) throws IOException {
    EnvironmentEdgeManager.injectEdge(() -> System.currentTimeMillis() - THREAD_BEHIND.get());
    try (Admin admin = storage.connection().getAdmin()) {
      for (String table : tables) {
        admin.modifyTable(
            TableDescriptorBuilder.newBuilder(admin.getDescriptor(storage.tableName(table)))
                .setCoprocessor(Mischief.class.getName())
                .build());
      }
    }
  }

  static void setBehind(TableName table, Duration behind) {
    MILLIS_BEHIND.put(table, behind.toMillis());
  }

  /** Runs the action in the server when the next put arrives, before it takes any lock. */
  static void beforeNextWrite(TableName table, Runnable action) {
    BEFORE_WRITE.put(table, action);
  }

  /** Applies the next write and fails it, so that the client retries after the action. */
  static void loseNextReply(TableName table, Runnable beforeRetry) {
    LOSE_REPLY.put(table, beforeRetry);
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void postStartRegionOperation(
      ObserverContext<RegionCoprocessorEnvironment> context, Region.Operation operation) {
    THREAD_BEHIND.set(MILLIS_BEHIND.getOrDefault(tableOf(context), 0L));
  }

  @Override
  public void postCloseRegionOperation(
      ObserverContext<RegionCoprocessorEnvironment> context, Region.Operation operation) {
    THREAD_BEHIND.remove();
  }

  @Override
  public void prePut(ObserverContext<RegionCoprocessorEnvironment> context, Put put, WALEdit edit) {
    Optional.ofNullable(BEFORE_WRITE.remove(tableOf(context))).ifPresent(Runnable::run);
  }

  @Override
  public void postBatchMutateIndispensably(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch,
      boolean success)
      throws IOException {
    Runnable action = LOSE_REPLY.remove(tableOf(context));
    if (action != null) {
      action.run();
      throw new IOException("The reply is lost");
    }
  }

  private static TableName tableOf(ObserverContext<RegionCoprocessorEnvironment> context) {
    return context.getEnvironment().getRegionInfo().getTable();
  }
}
