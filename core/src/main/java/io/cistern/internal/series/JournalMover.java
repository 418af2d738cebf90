package io.cistern.internal.series;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.cistern.internal.series.JournalTable.State;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.Storage;
import java.util.List;
import java.util.function.Supplier;

/**
 * Moves the journal's pages to the rows of their series, oldest first. A page is deleted only once
 * all its rows have their cells, and moving it again writes the same cells, so any number of movers
 * may run or be killed. Thread-safe.
 */
final class JournalMover {
  private static final int ROWS_AT_A_TIME = 8000;

  private final Storage storage;
  private final JournalTable table;
  private final JournalReader reader;

  JournalMover(Storage storage, JournalTable table, JournalReader reader) {
    this.storage = storage;
    this.table = table;
    this.reader = reader;
  }

  /** Returns once the rows hold all that had arrived by a settled time. */
  void moveArrivals(long settled) {
    reader.pages().stream()
        .filter(page -> page.firstArrival() <= settled)
        .mapToLong(JournalPage::number)
        .max()
        .ifPresent(this::moveThrough);
  }

  /**
   * Readies the rows for having readings deleted: they then hold every acknowledged write, and no
   * mover will bring one of those again.
   *
   * @return the settled time up to which that holds
   */
  long moveForRemoval() {
    long settled = storage.settle();
    if (reader.isInUse()) {
      moveArrivals(settled);
      // This waits for other movers' writes. One that begins later finds its page gone.
      storage.settle();
    }
    return settled;
  }

  /** Returns once this page, and every older one, is gone. */
  synchronized void moveThrough(long last) {
    for (State state = table.state(); state.first() <= last; state = table.state()) {
      if (state.isSealed(state.first())) {
        move(reader.page(state, state.first()));
      } else {
        table.seal(state);
      }
    }
  }

  private void move(JournalPage page) {
    List<JournalDamage> damage = page.damage();
    if (!damage.isEmpty()) {
      // Once the page was deleted, nothing would show that readings are missing.
      throw damage.get(0).failure();
    }
    // Packing takes a moved segment's stamp for a settled time.
    storage.settle();
    for (List<byte[]> keys : Lists.partition(page.keysIn(List.of(RowRange.ALL)), ROWS_AT_A_TIME)) {
      // The list is lazy, so this is asked once the write is in flight, and a removal waits for it.
      Supplier<Boolean> stillThere =
          Suppliers.memoize(() -> table.state().first() == page.number());
      storage.write(
          SeriesTable.NAME,
          Lists.transform(
              keys, key -> RowChange.put(key, stillThere.get() ? page.cellsOf(key) : List.of())));
    }
    for (State state = table.state(); state.first() == page.number(); state = table.state()) {
      table.deleteFirstPage(state, page.batches());
    }
  }
}
