package io.cistern.internal.series;

import io.cistern.column.Nanos;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.segment.StoredSegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a row that is too large for memory an hour at a time, each in one atomic read. A
 * qualifier begins with its segment's first instant, so an hour's cells share a prefix. Segments
 * that reach in from earlier hours are known from having fetched those. Use it from one thread.
 *
 * <p>Packing such a row makes no segment that crosses an hour, so it can go on between two fetches.
 * A rewrite of the whole row does make them, but also replaces the oldest segment. Each fetch
 * therefore asks for that one too, and starts over if it is gone.
 */
final class HourlyCells {
  private record Crossing(String qualifier, long firstTime, long lastTime) {}

  private final JournaledStorage.Apart storage;
  private final RowDecoder decoder;
  private final byte[] key;
  private final List<Crossing> crossings = new ArrayList<>();
  private Map.@Nullable Entry<String, StoredSegment> oldest;

  /** The first hour whose crossings are not known. */
  private long unseen;

  HourlyCells(Storage storage, RowDecoder decoder, byte[] key) {
    this.storage = JournaledStorage.Apart.of(storage, key);
    this.decoder = decoder;
    this.key = key;
    this.unseen = SeriesTable.start(key);
  }

  /** Returns the cells of both families that may hold a time in the hour, and perhaps more. */
  StoredRow fetch(long hour) {
    while (true) {
      long next = Math.min(hour, unseen);
      StoredRow cells = storage.stored().get(SeriesTable.NAME, List.of(key), query(next)).get(0);
      if (oldest != null && cells.latest(SeriesTable.READINGS, oldest.getKey()).isEmpty()) {
        oldest = null;
        crossings.clear();
        unseen = SeriesTable.start(key);
        continue;
      }
      if (next == unseen) {
        decoder.forEachSegment(cells, this::note);
        unseen += Nanos.PER_HOUR;
      }
      if (next == hour) {
        return storage.addJournal().apply(cells);
      }
    }
  }

  private CellQuery query(long hour) {
    List<String> prefixes = new ArrayList<>(List.of(SeriesTable.hourText(hour)));
    for (Crossing crossing : crossings) {
      if (crossing.firstTime() < hour && crossing.lastTime() >= hour) {
        prefixes.add(crossing.qualifier());
      }
    }
    if (oldest != null) {
      prefixes.add(oldest.getKey());
    }
    return CellQuery.LATEST.withPrefixes(prefixes);
  }

  private void note(Cell cell, StoredSegment stored) {
    long first = stored.segment().firstTime();
    long last = stored.segment().lastTime();
    if (first >= unseen && last >= unseen + Nanos.PER_HOUR) {
      crossings.add(new Crossing(cell.name(), first, last));
    }
    if (oldest == null || StoredSegment.ARRIVAL_ORDER.compare(stored, oldest.getValue()) < 0) {
      oldest = Map.entry(cell.name(), stored);
    }
  }
}
