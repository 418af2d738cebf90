package io.cistern.embedded;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hbase.util.EnvironmentEdge;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/**
 * HBase's clock in this process, which never goes back. HBase stamps its own records of where each
 * region is with it. After a step back the new records would be hidden by the old, and the next
 * recovery would open regions without waiting for their log. While the machine's clock is behind,
 * this one runs at half speed, so that the two meet again.
 */
final class SteadyClock implements EnvironmentEdge, AutoCloseable {
  private record Reading(long millis, long nanos) {}

  private final EnvironmentEdge machine = EnvironmentEdgeManager.getDelegate();
  private final AtomicReference<Reading> last;

  private SteadyClock(long start) {
    last = new AtomicReference<>(new Reading(start, System.nanoTime()));
  }

  /** Takes over until it is closed, and shows no time before the given one. */
  static SteadyClock install(long start) {
    SteadyClock clock = new SteadyClock(start);
    EnvironmentEdgeManager.injectEdge(clock);
    return clock;
  }

  @Override
  public long currentTime() {
    Reading before = requireNonNull(last.get());
    long shown = machine.currentTime();
    if (shown == before.millis()) {
      return shown;
    }
    long nanos = System.nanoTime();
    long time =
        Math.max(
            shown, before.millis() + TimeUnit.NANOSECONDS.toMillis(nanos - before.nanos()) / 2);
    if (time > before.millis()) {
      last.compareAndSet(before, new Reading(time, nanos));
    }
    return time;
  }

  @Override
  public void close() {
    if (equals(EnvironmentEdgeManager.getDelegate())) {
      EnvironmentEdgeManager.injectEdge(machine);
    }
  }
}
