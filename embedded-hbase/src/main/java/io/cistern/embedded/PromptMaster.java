package io.cistern.embedded;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.ipc.ServerNotRunningYetException;
import org.apache.hadoop.hbase.master.HMaster;
import org.jspecify.annotations.Nullable;

/**
 * A master that notices at once when its system tables are online. The stock one sleeps a second,
 * then two, then four between looks, which would be most of the time that a start takes.
 */
final class PromptMaster extends HMaster {
  static final Duration POLL = Duration.ofMillis(5);

  private volatile String abortReason = "";

  PromptMaster(Configuration configuration) throws IOException {
    super(configuration);
  }

  @Override
  public boolean waitForMetaOnline() {
    awaitOnline(TableName.META_TABLE_NAME);
    return super.waitForMetaOnline();
  }

  @Override
  public boolean waitForNamespaceOnline() {
    awaitOnline(TableName.NAMESPACE_TABLE_NAME);
    return super.waitForNamespaceOnline();
  }

  boolean acceptsRegionServers() {
    try {
      checkServiceStarted();
      return true;
    } catch (ServerNotRunningYetException e) {
      return false;
    }
  }

  private void awaitOnline(TableName table) {
    while (!isStopped() && !isOnline(table)) {
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }

  private boolean isOnline(TableName table) {
    var states = getAssignmentManager().getRegionStates();
    return states.getRegionsOfTable(table).stream()
        .map(states::getRegionState)
        .allMatch(
            region ->
                region.isOpened() && getServerManager().isServerOnline(region.getServerName()));
  }

  @Override
  public void abort(String reason, @Nullable Throwable cause) {
    if (abortReason.isEmpty()) {
      abortReason = cause == null ? reason : Throwables.getRootCause(cause).toString();
    }
    super.abort(reason, cause);
  }

  /** Returns why the master gave up, or nothing. */
  String abortReason() {
    return abortReason;
  }
}
