package io.cistern.internal.series;

import io.cistern.Cursor;
import io.cistern.Settings;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** Clients that use the journal for every write that suits it, or for none. */
public final class JournalStores {
  private JournalStores() {}

  /** A client's storage, whose process can die while it writes to series. */
  static final class Mortal extends ForwardingStorage {
    private int rowsLeft = -1;

    Mortal(Storage target) {
      super(target);
    }

    /** Runs work, which dies after its first write to series, of at most so many rows. */
    boolean killsAMove(int rows, Runnable work) {
      rowsLeft = rows;
      try {
        work.run();
        return false;
      } catch (CancellationException e) {
        return true;
      } finally {
        rowsLeft = -1;
      }
    }

    @Override
    public void write(String table, List<RowChange> changes) {
      if (rowsLeft < 0 || !table.equals(SeriesTable.NAME)) {
        super.write(table, changes);
        return;
      }
      super.write(table, changes.subList(0, Math.min(rowsLeft, changes.size())));
      throw new CancellationException();
    }
  }

  static StorageStore plain(Storage storage) {
    return open(storage, Map.of(SeriesStore.JOURNAL_MIN_RATE, "1000000000"));
  }

  public static StorageStore journaled(Storage storage, int pageValues) {
    return open(
        storage,
        Map.of(
            SeriesStore.JOURNAL_MIN_RATE, "0", SeriesStore.JOURNAL_PAGE_VALUES, "" + pageValues));
  }

  /** Returns the batches that wait in the journal. */
  public static List<Cell> batches(Storage storage) {
    return storage.describeTable(JournalTable.NAME).isEmpty()
        ? List.of()
        : storage
            .scan(JournalTable.NAME, RowScan.of(List.of(RowRange.ALL), CellQuery.LATEST))
            .flatMap(row -> Cursor.of(row.cells()))
            .filter(JournalTable::isBatch)
            .toList();
  }

  static StorageStore open(Storage storage, Map<String, String> own) {
    Map<String, String> settings = new HashMap<>(MemoryStores.NO_WAITING.asMap());
    settings.putAll(own);
    return new StorageStore(storage, new Settings(settings));
  }
}
