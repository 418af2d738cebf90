package io.cistern.internal.series;

import io.cistern.CorruptStoreException;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.series.JournalTable.State;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.RowRange;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.LongStream;

/** Keeps this process's copy of the journal, of which it fetches only what is new. Thread-safe. */
final class JournalReader {
  private final JournalTable table;
  private final Catalog catalog;
  private final NavigableMap<Long, JournalPage> pages = new ConcurrentSkipListMap<>();

  JournalReader(JournalTable table, Catalog catalog) {
    this.table = table;
    this.catalog = catalog;
  }

  /** Returns whether the store has ever used its journal. Asking costs no request. */
  boolean isInUse() {
    return catalog.hasJournal();
  }

  /**
   * Returns the pages, oldest first. Every write that was acknowledged before the call is in one of
   * them, or in its rows by the time the call returns.
   */
  List<JournalPage> pages() {
    return isInUse() ? pages(table.state()) : List.of();
  }

  /**
   * Does the same for a read of some rows.
   *
   * @param asOf the last arrival that the read takes
   * @throws CorruptStoreException if a damaged batch may have held one of its readings
   */
  List<JournalPage> pages(List<RowRange> ranges, long asOf) {
    List<JournalPage> found = pages();
    for (JournalPage page : found) {
      for (JournalDamage damage : page.damage()) {
        if (damage.mayTouch(ranges, asOf, catalog)) {
          throw damage.failure();
        }
      }
    }
    return found;
  }

  private List<JournalPage> pages(State state) {
    forgetAllBut(state);
    return LongStream.range(state.first(), state.next())
        .mapToObj(number -> page(state, number))
        .toList();
  }

  /** Returns a page of a state that was just read. One that was moved since may lack batches. */
  JournalPage page(State state, long number) {
    forgetAllBut(state);
    JournalPage page = pages.computeIfAbsent(number, JournalPage::new);
    boolean sealed = state.isSealed(number);
    return sealed && page.isWhole() && page.damage().isEmpty() ? page : refresh(page, sealed);
  }

  private void forgetAllBut(State state) {
    pages.keySet().removeIf(number -> number < state.first() || number >= state.next());
  }

  private JournalPage refresh(JournalPage cached, boolean sealed) {
    int had = cached.batchCount();
    // Batches do not land in the order of their stamps, so only a list of all shows what is new.
    List<Cell> listed = table.list(cached.number());
    List<Cell> missing = listed.stream().filter(cached::lacks).toList();
    JournalPage page = cached;
    if (listed.stream().filter(cached::has).count() < had || (cached.isWhole() && !sealed)) {
      // It has just been moved, a damaged batch was deleted, or the table was put back from a
      // backup.
      page = new JournalPage(cached.number());
      pages.put(page.number(), page);
      missing = listed;
    }
    page.add(table.fetch(missing), sealed);
    return page;
  }
}
