package io.cistern.internal.series;

import io.cistern.column.Batch;
import io.cistern.segment.JournalBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Decides which writes have the shape that the journal is for, and encodes those. */
final class JournalBatches {
  private static final int LEAST_ROWS_PER_BATCH = 4;
  private static final int MOST_READINGS_PER_ROW = 32;
  private static final int MOST_READINGS = 200_000;
  private static final int MOST_BATCHES = 64;

  /** An odd number near 2^64 over the golden ratio, which spreads neighbours over a table. */
  private static final long SPREAD = 0x9e3779b97f4a7c15L;

  private JournalBatches() {}

  /** Returns whether a write has a few readings each for many rows. */
  static boolean isWide(int rows, long readings) {
    return rows >= LEAST_ROWS_PER_BATCH
        && readings <= Math.min(MOST_READINGS, (long) MOST_READINGS_PER_ROW * rows);
  }

  /** Returns a batch for each set of columns, or none if there would be too many. */
  static List<JournalBatch> byColumns(List<RowWrite> writes) {
    List<JournalBatch> batches = new ArrayList<>();
    for (RowWrite write : writes) {
      Batch readings = write.readings();
      int at = 0;
      while (at < batches.size()
          && !readings.hasColumnsLike(batches.get(at).readings().columns())) {
        at++;
      }
      if (at == MOST_BATCHES) {
        return List.of();
      } else if (at == batches.size()) {
        batches.add(new JournalBatch(new ArrayList<>(), new Batch()));
      }
      batches.get(at).keys().addAll(Collections.nCopies(readings.size(), write.key()));
      batches.get(at).readings().addAll(readings, 0, readings.size());
    }
    return batches;
  }

  /** Returns a cell for each batch, unless the write is better stored row by row. */
  static Optional<List<byte[]>> encode(List<JournalBatch> batches, int rows) {
    // With one value for each instant and arrival, a reading that is seen twice changes nothing.
    return batches.isEmpty()
            || batches.size() > Math.min(MOST_BATCHES, rows / LEAST_ROWS_PER_BATCH)
            || repeatsAnInstant(batches)
        ? Optional.empty()
        : Optional.of(batches.stream().map(JournalBatch::encode).toList());
  }

  static int countRows(List<byte[]> keys) {
    return countDistinct(keys, new long[keys.size()]);
  }

  private static boolean repeatsAnInstant(List<JournalBatch> batches) {
    List<byte[]> keys = new ArrayList<>();
    Batch times = new Batch();
    for (JournalBatch batch : batches) {
      keys.addAll(batch.keys());
      times.addAll(batch.readings().withColumns(List.of()), 0, batch.keys().size());
    }
    return countDistinct(keys, times.times()) < keys.size();
  }

  /**
   * Counts pairs of key and time, in a table of their places: a set would take two objects each.
   */
  private static int countDistinct(List<byte[]> keys, long[] times) {
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(keys.size()) + 1;
    int[] places = new int[1 << bits];
    Arrays.fill(places, -1);
    int distinct = 0;
    for (int i = 0; i < keys.size(); i++) {
      byte[] key = keys.get(i);
      int slot =
          (int) (((times[i] * SPREAD + Arrays.hashCode(key)) * SPREAD) >>> (Long.SIZE - bits));
      while (places[slot] >= 0
          && !(times[places[slot]] == times[i] && Arrays.equals(keys.get(places[slot]), key))) {
        slot = (slot + 1) & (places.length - 1);
      }
      distinct += places[slot] < 0 ? 1 : 0;
      places[slot] = i;
    }
    return distinct;
  }
}
