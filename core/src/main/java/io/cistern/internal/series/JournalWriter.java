package io.cistern.internal.series;

import io.cistern.CorruptStoreException;
import io.cistern.Settings;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.series.JournalTable.State;
import io.cistern.internal.storage.Storage;
import io.cistern.segment.JournalBatch;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes the writes of a fast feed into the journal: one cell for a few readings each of many
 * series, in place of a cell for each series. A writer that fills a page moves it, which bounds the
 * journal at two pages. Thread-safe.
 */
final class JournalWriter {
  private static final long DEFAULT_MIN_RATE = 3000;
  private static final long DEFAULT_PAGE_VALUES = 6_000_000;

  /** Readers list a page's batches, so each counts for at least this share of it. */
  private static final int MOST_BATCHES_PER_PAGE = 2000;

  private static final int MOST_PAGES = 2;

  /** A writer looks this often in a page at how much the others have added to it. */
  private static final int LOOKS_PER_PAGE = 4;

  /** This keeps a write well within HBase's limit for a cell. */
  private static final long MOST_WEIGHT = 1_000_000;

  private final JournalTable table;
  private final JournalReader reader;
  private final JournalMover mover;
  private final String id;
  private final long pageWeight;
  private final JournalGate gate;

  /** The state as it was last read, with how full its open page is as far as this writer knows. */
  private @Nullable State known;

  private long weight;
  private long batchCount;
  private long sequence;
  private double shareWhenRead;

  JournalWriter(
      Storage storage,
      Catalog catalog,
      JournalReader reader,
      JournalMover mover,
      String id,
      Settings settings) {

    this.table = new JournalTable(storage);
    this.reader = reader;
    this.mover = mover;
    this.id = id;
    this.pageWeight =
        Math.max(
            1,
            settings
                .get(SeriesStore.JOURNAL_PAGE_VALUES, Long::valueOf)
                .orElse(DEFAULT_PAGE_VALUES));
    this.gate =
        new JournalGate(
            storage,
            catalog,
            settings.get(SeriesStore.JOURNAL_MIN_RATE, Long::valueOf).orElse(DEFAULT_MIN_RATE));
  }

  /**
   * Stores a whole write durably if the journal suits it, and otherwise nothing.
   *
   * @param series those that it goes to, perhaps with repeats
   * @param batches gives its readings by their sets of columns
   */
  boolean offer(
      List<Definition> series, int rows, long readings, Supplier<List<JournalBatch>> batches) {
    List<byte[]> cells =
        JournalBatches.isWide(rows, readings) && gate.admits(series, rows)
            ? JournalBatches.encode(batches.get(), rows).orElse(null)
            : null;
    if (cells == null) {
      return false;
    }
    long added = cells.stream().mapToLong(JournalBatch::weigh).sum();
    if (added > MOST_WEIGHT) {
      return false;
    }
    try {
      for (OptionalLong full = append(cells, added);
          full.isPresent();
          full = append(cells, added)) {
        mover.moveThrough(full.getAsLong());
      }
      return true;
    } catch (CorruptStoreException e) {
      // Damage is for readers to report: it must not stop a write.
      return false;
    }
  }

  /**
   * Adds batches, or returns the page that must be moved first. One write goes at a time, so no two
   * share a stamp.
   */
  private synchronized OptionalLong append(List<byte[]> cells, long added) {
    while (true) {
      State state = known == null ? learn() : known;
      known = null;
      if (!state.open()) {
        if (state.next() - state.first() >= MOST_PAGES) {
          return OptionalLong.of(state.first());
        }
        table.openPage(state);
      } else if (share() >= 1) {
        table.seal(state);
        return OptionalLong.of(state.next() - 1);
      } else {
        long first = sequence + 1;
        sequence += cells.size();
        if (table.append(state, id, first, cells)) {
          weight += added;
          batchCount += cells.size();
          known = (share() - shareWhenRead) * LOOKS_PER_PAGE < 1 ? state : null;
          return OptionalLong.empty();
        }
      }
    }
  }

  /** Returns how full the open page is. */
  private double share() {
    return Math.max(
        (double) weight / (double) pageWeight, (double) batchCount / MOST_BATCHES_PER_PAGE);
  }

  private State learn() {
    State state = table.state();
    if (state.open()) {
      JournalPage page = reader.page(state, state.next() - 1);
      weight = page.weight();
      batchCount = page.batchCount();
      shareWhenRead = share();
    }
    return state;
  }
}
