package io.cistern.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.internal.storage.Tokens;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Definitions that are at most one lease out of date. Whoever changes one rewrites a single epoch
 * cell and waits out the lease; every client looks at that cell when its own lease has run out. So
 * a put or get costs no catalog request, and still no client acts on what a finished change undid.
 */
final class DefinitionCache {
  /** A full cache starts afresh: tracking the use of each entry would slow every write. */
  static final int MOST_ENTRIES = 250_000;

  private static final byte[] EPOCH_ROW = "#epoch".getBytes(UTF_8);
  private static final String EPOCH = "epoch";
  private static final String JOURNAL = "journal";

  /** It stands beside the epoch, so that keeping it up to date takes no request of its own. */
  private static final String SENSOR_PREFIX = "sensor_prefix";

  /** Entries also age out, in case a client died between a change and its new epoch. */
  private static final Duration MOST_AGE = Duration.ofMinutes(10);

  private record Lease(
      String epoch,
      Optional<String> sensorPrefix,
      boolean hasJournal,
      long startNanos,
      long oldestNanos,
      Object edition,
      Map<String, Definition> definitions) {}

  private final Storage storage;
  private final Duration length;
  private final Lock renewing = new ReentrantLock();
  private volatile @Nullable Lease lease;

  DefinitionCache(Storage storage, Duration length) {
    this.storage = storage;
    this.length = length;
  }

  /** Returns the definitions by folded name. Take this before reading what will go into it. */
  Map<String, Definition> current() {
    return held().definitions();
  }

  Object edition() {
    return held().edition();
  }

  Optional<String> sensorPrefix() {
    return held().sensorPrefix();
  }

  /** Returns once every client has the prefix. */
  void setSensorPrefix(String prefix) {
    publish(SENSOR_PREFIX, prefix);
  }

  boolean hasJournal() {
    return held().hasJournal();
  }

  void announceJournal() {
    publish(JOURNAL, "used");
  }

  /** Returns once no client trusts what it had cached. */
  void invalidateEverywhere() {
    publish(EPOCH, Tokens.next());
  }

  private void publish(String qualifier, String value) {
    Cell cell = Cell.of(CatalogTable.FAMILY, qualifier, value.getBytes(UTF_8));
    storage.write(CatalogTable.TABLE, List.of(RowChange.put(EPOCH_ROW, List.of(cell))));
    Uninterruptibles.sleepUninterruptibly(length);
  }

  private Lease held() {
    Lease held = lease;
    if (held != null && holds(held)) {
      return held;
    }
    // Threads share one renewal, but none waits for it longer than it would be of use.
    boolean locked = Uninterruptibles.tryLockUninterruptibly(renewing, length);
    try {
      held = lease;
      return held != null && holds(held) ? held : renew();
    } finally {
      if (locked) {
        renewing.unlock();
      }
    }
  }

  private boolean holds(Lease held) {
    return System.nanoTime() - held.startNanos() < length.toNanos();
  }

  private Lease renew() {
    Lease old = lease;
    long start = System.nanoTime();
    StoredRow row = storage.get(CatalogTable.TABLE, List.of(EPOCH_ROW), CellQuery.LATEST).get(0);
    String epoch = text(row, EPOCH).orElse("");
    Optional<String> prefix = text(row, SENSOR_PREFIX);
    boolean journal = text(row, JOURNAL).isPresent();
    Lease renewed =
        old != null
                && old.epoch().equals(epoch)
                && old.sensorPrefix().equals(prefix)
                && start - old.oldestNanos() < MOST_AGE.toNanos()
            ? new Lease(
                epoch, prefix, journal, start, old.oldestNanos(), old.edition(), old.definitions())
            : new Lease(
                epoch, prefix, journal, start, start, new Object(), new ConcurrentHashMap<>());
    lease = renewed;
    return renewed;
  }

  private static Optional<String> text(StoredRow row, String qualifier) {
    return row.latest(CatalogTable.FAMILY, qualifier).map(cell -> new String(cell.value(), UTF_8));
  }
}
