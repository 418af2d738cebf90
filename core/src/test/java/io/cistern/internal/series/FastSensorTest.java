package io.cistern.internal.series;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Cursor;
import io.cistern.Finding;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Bucket;
import io.cistern.container.Nearest;
import io.cistern.container.SeriesRead;
import io.cistern.container.SeriesWrite;
import io.cistern.container.TimeSeries;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.StoredRow;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import io.cistern.segment.SegmentKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAccumulator;
import org.junit.jupiter.api.Test;

/** A sensor with 20 noisy readings a second, whose series was made with a row for each month. */
class FastSensorTest extends SeriesFixture {
  private static final long STEP = Nanos.PER_SECOND / 20;
  private static final int HOURLY = 72_000;

  /** Enough for over 8 MB. */
  private static final int MANY = 18 * HOURLY;

  private final LongAccumulator mostBytesFetched = new LongAccumulator(Math::max, 0);

  private final StorageStore watched =
      MemoryStores.on(
          new ForwardingStorage(storage) {
            @Override
            public List<StoredRow> get(String table, List<byte[]> keys, CellQuery cells) {
              return super.get(table, keys, cells).stream().map(this::note).toList();
            }

            @Override
            public Cursor<StoredRow> scan(String table, RowScan scan) {
              return super.scan(table, scan).map(this::note);
            }

            private StoredRow note(StoredRow row) {
              mostBytesFetched.accumulate(row.cells().stream().mapToLong(Cell::size).sum());
              return row;
            }
          });
  private final TimeSeries<Reading> fast = watched.timeSeries(NAME, Reading.class);

  @Test
  void aFeedThatStartsWithOneReadingChangesToShorterRows() {
    store.write(write(0, 1));
    for (int from = 1; from < 8 * HOURLY; from += 5000) {
      store.write(write(from, Math.min(from + 5000, 8 * HOURLY)));
    }

    assertThat(series.info().bucket()).isEqualTo(Bucket.HOUR);
    assertThat(rows()).hasSizeGreaterThan(4).allMatch(row -> RowSize.readings(row) < 280_000);
    assertHolds(8 * HOURLY);
    pack();
    assertHolds(8 * HOURLY);
    assertThat(findings()).isEmpty();
  }

  @Test
  void oneLargeImportChangesToShorterRowsBeforeItIsWritten() {
    store.newLoader(false).write(write(0, 1));
    store.newLoader(false).write(write(1, 4 * HOURLY));

    assertThat(rows()).allMatch(row -> RowSize.readings(row) <= HOURLY);
    assertHolds(4 * HOURLY);
  }

  @Test
  void versionsInRowsOfDifferentLengthsMakeOneHistory() {
    series.put(new Reading(hour(1), 1.0, 50.0));
    series.put(reading(30, 3));
    Instant first = store.now();
    store.catalog().alter(NAME, old -> old.withRowsNoLongerThan(Bucket.DAY));
    series.put(reading(1, 2));
    Instant second = store.now();
    store.catalog().alter(NAME, old -> old.withRowsNoLongerThan(Bucket.HOUR));
    series.putAll(List.of(reading(1, 4), reading(2, 5), reading(800, 6)));

    for (int round = 0; round < 2; round++) {
      assertThat(load(false, reading(1, 1), reading(30, 3)).stored()).isZero();
      assertThat(all())
          .containsExactly(
              new Reading(hour(1), 4.0, 50.0), reading(2, 5), reading(30, 3), reading(800, 6));
      assertThat(series.history(hour(1)))
          .extracting(v -> v.row().orElseThrow().liters())
          .containsExactly(1.0, 2.0, 4.0);
      assertThat(series.asOf(first).get(hour(1))).contains(new Reading(hour(1), 1.0, 50.0));
      assertThat(series.asOf(second).get(hour(1))).contains(new Reading(hour(1), 2.0, 50.0));
      assertThat(series.nearest(hour(799), Nearest.BEFORE)).contains(reading(30, 3));
      assertThat(series.scan(new TimeRange(hour(2), hour(31)), Order.DESCENDING).toList())
          .containsExactly(reading(30, 3), reading(2, 5));
      pack();
    }
    assertThat(series.remove(TimeRange.before(hour(3)))).isEqualTo(2);
    assertThat(all()).containsExactly(reading(30, 3), reading(800, 6));
  }

  @Test
  void aHugeRowOfTheOldReleaseIsReadPackedAndCheckedInPieces() {
    storeAsOneRow(MANY);
    Instant corrected = Nanos.toInstant(timeOf(5 * HOURLY));
    writeUnchecked(writeOf(new Reading(corrected, -1.0, null)));
    writeUnchecked(write(5 * HOURLY, 5 * HOURLY + 1));

    assertHolds(MANY);
    Packer.Outcome packed = watched.series().packer().packAll(RowRange.ALL);
    assertThat(packed.segmentsAfter()).isLessThan(packed.segmentsBefore());
    assertThat(pack()).isEqualTo(Packer.Outcome.NONE);
    assertHolds(MANY);

    assertThat(fast.history(corrected))
        .extracting(v -> v.row().orElseThrow().liters())
        .containsExactly(valueOf(5 * HOURLY), -1.0, valueOf(5 * HOURLY));
    assertThat(findings()).isEmpty();
    assertThat(watched.newLoader(false).write(write(HOURLY - 10, HOURLY + 10)).stored()).isZero();
    assertThat(mostBytesFetched.get()).isLessThan(8_500_000);
    assertThat(rows().get(0).cells().stream().mapToLong(Cell::size).sum()).isGreaterThan(9_000_000);
  }

  @Test
  void aReaderOfAHugeRowMissesNothingWhenTheWholeRowIsRewritten() {
    storeAsOneRow(MANY);
    long read;
    try (Cursor<Batch> slow = fast.batches(TimeRange.ALL, List.of("liters"), Order.ASCENDING)) {
      read = slow.next().size();
      series.remove(TimeRange.at(MARCH));
      read += slow.map(Batch::size).toList().stream().mapToLong(size -> size).sum();
    }

    assertThat(read).isEqualTo(MANY);
  }

  private void storeAsOneRow(int readings) {
    for (int from = 0; from < readings; from += 1700) {
      writeUnchecked(write(from, Math.min(from + 1700, readings)));
    }
  }

  /** Writes without a look at the size of the row. */
  private void writeUnchecked(List<SeriesWrite> writes) {
    List<RowWrite> planned = new WritePlanner(store.catalog()).plan(writes);
    storage.write(SeriesTable.NAME, List.of(new SegmentWriter(SegmentKey.Origin.PUT).put(planned)));
  }

  /** Reads in both orders and by a skip-scan, and compares every reading with its formula. */
  private void assertHolds(int readings) {
    List<String> liters = List.of("liters");
    assertSequence(fast.batches(TimeRange.ALL, liters, Order.ASCENDING), 0, 1, readings);
    assertSequence(
        fast.batches(TimeRange.ALL, liters, Order.DESCENDING), readings - 1, -1, readings);
    SeriesRead second = SeriesRead.of(NAME, new TimeRange(hour(1), hour(3)));
    assertSequence(
        watched.read(List.of(second)).map(chunk -> chunk.readings()), HOURLY, 1, 2 * HOURLY);
  }

  private static void assertSequence(Cursor<Batch> batches, int first, int step, int count) {
    int seen = 0;
    while (batches.hasNext()) {
      Batch batch = batches.next();
      assertThat(batch.size()).isLessThanOrEqualTo(RowSize.MOST_READINGS);
      for (int row = 0; row < batch.size(); row++, seen++) {
        int index = first + step * seen;
        if (batch.time(row) != timeOf(index)
            || !Double.valueOf(valueOf(index)).equals(batch.column(0).get(row))) {
          throw new AssertionError("Reading " + index + " is wrong or missing");
        }
      }
    }
    assertThat(seen).isEqualTo(count);
  }

  private List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    watched.series().check().check(List.of(watched.catalog().get(NAME)), findings::add);
    return findings;
  }

  private List<StoredRow> rows() {
    return storage
        .scan(SeriesTable.NAME, RowScan.of(List.of(RowRange.ALL), CellQuery.LATEST))
        .toList();
  }

  private List<SeriesWrite> write(int from, int to) {
    Batch batch = new Batch();
    Vector liters = batch.addColumn("liters", ColumnType.DOUBLE);
    for (int i = from; i < to; i++) {
      batch.addTime(timeOf(i));
      liters.add(valueOf(i));
    }
    return List.of(new SeriesWrite(series.info(), batch));
  }

  private static long timeOf(int index) {
    return Nanos.of(MARCH) + index * STEP;
  }

  private static double valueOf(int index) {
    return new SplittableRandom(index).nextGaussian();
  }
}
