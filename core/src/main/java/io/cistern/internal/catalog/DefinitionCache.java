package io.cistern.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.Tokens;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

  /** Entries also age out, in case a client died between a change and its new epoch. */
  private static final Duration MOST_AGE = Duration.ofMinutes(10);

  private record Lease(
      String epoch, long startNanos, long oldestNanos, Map<String, Definition> definitions) {}

  private final Storage storage;
  private final Duration length;
  private volatile @Nullable Lease lease;

  DefinitionCache(Storage storage, Duration length) {
    this.storage = storage;
    this.length = length;
  }

  /** Returns the definitions by folded name. Take this before reading what will go into it. */
  Map<String, Definition> current() {
    Lease held = lease;
    return (held != null && holds(held) ? held : renew()).definitions();
  }

  /** Returns once no client trusts what it had cached. */
  void invalidateEverywhere() {
    Cell epoch = Cell.of(CatalogTable.FAMILY, EPOCH, Tokens.next().getBytes(UTF_8));
    storage.write(CatalogTable.TABLE, List.of(RowChange.put(EPOCH_ROW, List.of(epoch))));
    Uninterruptibles.sleepUninterruptibly(length);
  }

  private boolean holds(Lease held) {
    return System.nanoTime() - held.startNanos() < length.toNanos();
  }

  private Lease renew() {
    Lease old = lease;
    long start = System.nanoTime();
    String epoch =
        storage
            .get(CatalogTable.TABLE, List.of(EPOCH_ROW), CellQuery.LATEST)
            .get(0)
            .latest(CatalogTable.FAMILY, EPOCH)
            .map(cell -> new String(cell.value(), UTF_8))
            .orElse("");
    Lease renewed =
        old != null && old.epoch().equals(epoch) && start - old.oldestNanos() < MOST_AGE.toNanos()
            ? new Lease(epoch, start, old.oldestNanos(), old.definitions())
            : new Lease(epoch, start, start, new ConcurrentHashMap<>());
    lease = renewed;
    return renewed;
  }
}
