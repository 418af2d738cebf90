package io.cistern.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.storage.Cell;
import io.cistern.storage.CellQuery;
import io.cistern.storage.RowChange;
import io.cistern.storage.Storage;
import io.cistern.storage.Tokens;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Definitions that are at most one lease out of date. Whoever changes one rewrites a single epoch
 * cell and waits out the lease; every client looks at that cell when its own lease has run out. So
 * a put or get costs no catalog request, and still no client acts on what a finished change undid.
 */
final class DefinitionCache {
  private static final byte[] EPOCH_ROW = "#epoch".getBytes(UTF_8);
  private static final String EPOCH = "epoch";

  private record Lease(String epoch, long startNanos, Cache<String, Definition> definitions) {}

  private final Storage storage;
  private final Duration length;
  private volatile @Nullable Lease lease;

  DefinitionCache(Storage storage, Duration length) {
    this.storage = storage;
    this.length = length;
  }

  /** Returns the definitions by folded name. Take this before reading what will go into it. */
  Cache<String, Definition> current() {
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
        new Lease(
            epoch,
            start,
            old != null && old.epoch().equals(epoch) ? old.definitions() : newCache());
    lease = renewed;
    return renewed;
  }

  /** Entries also age out, in case a client died between a change and its new epoch. */
  private static Cache<String, Definition> newCache() {
    return CacheBuilder.newBuilder()
        .maximumSize(250_000)
        .expireAfterWrite(Duration.ofMinutes(10))
        .build();
  }
}
