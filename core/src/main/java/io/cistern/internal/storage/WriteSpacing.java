package io.cistern.internal.storage;

import io.cistern.column.Nanos;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps one client's successive writes to a row in different milliseconds, since HBase holds one
 * version of a cell for each. Rows share slots, which at worst delays a write by a millisecond.
 * Thread-safe.
 */
public final class WriteSpacing {
  private static final int SLOTS = 1 << 14;

  private final long origin = System.nanoTime();
  private final AtomicLongArray freeAt = new AtomicLongArray(SLOTS);

  /** Waits until a write to the row would be stamped later than the last one was. */
  public void await(byte[] key) {
    long free = freeAt.get(slotOf(key));
    for (long left = free - now(); left > 0; left = free - now()) {
      LockSupport.parkNanos(left);
    }
  }

  /** Notes that writes to these rows have been acknowledged. */
  public void wrote(List<RowChange> changes) {
    long free = now() + Nanos.PER_MILLI;
    for (RowChange change : changes) {
      freeAt.accumulateAndGet(slotOf(change.key()), free, Math::max);
    }
  }

  private long now() {
    return System.nanoTime() - origin;
  }

  private static int slotOf(byte[] key) {
    return Arrays.hashCode(key) & (SLOTS - 1);
  }
}
