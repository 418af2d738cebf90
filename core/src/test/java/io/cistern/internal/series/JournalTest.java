package io.cistern.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.CorruptStoreException;
import io.cistern.Cursor;
import io.cistern.Finding;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import io.cistern.container.SeriesRead;
import io.cistern.container.SeriesWrite;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.ConditionalChange;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.StoredRow;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import io.cistern.segment.SegmentKey;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The journal when other clients come between the steps of a read, a write or a move. */
class JournalTest extends SeriesFixture {
  private static final int ROOMY = 1_000_000;
  private static final byte[] ROW = "journal".getBytes(UTF_8);

  private final StorageStore feeder = JournalStores.journaled(storage, ROOMY);

  /** Each runs once, when a client has come to that point. */
  private final Queue<Runnable> beforeRows = new ArrayDeque<>();

  private final Queue<Runnable> beforeWrite = new ArrayDeque<>();
  private final Queue<Runnable> afterAppend = new ArrayDeque<>();

  private final StorageStore paused =
      JournalStores.journaled(
          new ForwardingStorage(storage) {
            @Override
            public List<StoredRow> get(String table, List<byte[]> keys, CellQuery cells) {
              runNext(beforeRows, table.equals(SeriesTable.NAME));
              return super.get(table, keys, cells);
            }

            @Override
            public void write(String table, List<RowChange> changes) {
              runNext(beforeWrite, table.equals(SeriesTable.NAME));
              super.write(table, changes);
            }

            @Override
            public boolean[] writeIf(String table, List<ConditionalChange> changes) {
              boolean[] applied = super.writeIf(table, changes);
              boolean append =
                  table.equals(JournalTable.NAME) && JournalTable.addsReadings(changes.get(0));
              // The reply is lost, and HBase's client sends the change again.
              return runNext(afterAppend, append) ? super.writeIf(table, changes) : applied;
            }
          },
          ROOMY);

  @Test
  void aBatchIsOneCellAndAPageBecomesOneCellInEachRow() {
    IntStream.range(0, 30).forEach(hour -> feeder.write(batch(hour, hour)));
    assertThat(JournalStores.batches(storage)).hasSize(30);
    assertThat(cells()).isEmpty();
    assertThat(all()).hasSize(30).endsWith(reading(29, 29));

    store.series().packer().settle();

    assertThat(JournalStores.batches(storage)).isEmpty();
    assertThat(cells())
        .hasSize(5)
        .allMatch(cell -> SegmentKey.parse(cell.qualifier()).hasSummary());
    assertThat(all()).hasSize(30).endsWith(reading(29, 29));
  }

  @Test
  void onlyAFastFeedUsesIt() {
    IntStream.range(0, 30).forEach(hour -> store.write(batch(hour, 1)));
    assertThat(storage.describeTable(JournalTable.NAME)).isEmpty();
  }

  @Test
  void aNewFleetUsesItOnceItIsFastAndItsSeriesHaveComeRound() {
    // At 10 rows a second, the first 20 writes of 5 rows make the feed a fast one.
    StorageStore fleet = JournalStores.open(storage, Map.of(SeriesStore.JOURNAL_MIN_RATE, "10"));
    IntStream.range(0, 21).forEach(hour -> fleet.write(batch(hour, 1)));
    assertThat(JournalStores.batches(storage)).isEmpty();

    fleet.write(batch(21, 1));

    assertThat(JournalStores.batches(storage)).hasSize(1);
  }

  @Test
  void aSeriesIsOfAFormatThatOlderReadersRefuseBeforeItsFirstBatch() {
    store.catalog().alter(NAME, Definition::withMixedRows);
    feeder.write(batch(1, 1));

    long arrival = JournalStores.batches(storage).get(0).timestamp();
    CellQuery before = CellQuery.LATEST.withAsOf(arrival - 1);
    List<StoredRow> rows =
        storage.scan(Catalog.TABLE.name(), RowScan.of(List.of(RowRange.ALL), before)).toList();
    assertThat(rows.stream().flatMap(row -> row.latest("c", "definition").stream()))
        .hasSize(5)
        .allMatch(cell -> new String(cell.value(), UTF_8).startsWith("{\"format\":3,"));
    assertThat(JournalStores.plain(storage).catalog().list("").toList())
        .filteredOn(Definition::mixedRows)
        .extracting(Definition::name)
        .containsExactly(NAME);
  }

  @Test
  void aClientForgetsBatchesThatARestoredTableLacks() {
    feeder.write(batch(1, 1));
    List<Cell> backedUp = JournalStores.batches(storage);
    feeder.write(batch(2, 2));
    assertThat(all()).hasSize(2);

    List<Cell> later = new ArrayList<>(JournalStores.batches(storage));
    later.removeIf(cell -> cell.name().equals(backedUp.get(0).name()));
    storage.write(JournalTable.NAME, List.of(RowChange.delete(ROW, later)));

    assertThat(all()).containsExactly(reading(1, 1));
  }

  @Test
  void writersKeepItWithinTwoPagesWhenEveryMoveIsKilled() {
    JournalStores.Mortal mortal = new JournalStores.Mortal(storage);
    // Any batch fills a page.
    Store dying = JournalStores.journaled(mortal, 1);
    List<Reading> acknowledged = new ArrayList<>();
    for (int hour = 0; hour < 10; hour++) {
      List<SeriesWrite> batch = batch(hour, 1);
      if (!mortal.killsAMove(2, () -> dying.write(batch))) {
        acknowledged.add(reading(hour, 1));
      }
    }
    assertThat(JournalStores.batches(storage)).hasSize(2);
    assertThat(all()).hasSize(2).isEqualTo(acknowledged);
  }

  @Test
  void aReadIsWholeWhenItsPagesAreMovedAndPackedMeanwhile() {
    feeder.write(batch(1, 1));
    feeder.write(batch(1, 2));
    beforeRows.add(
        () -> {
          series.put(reading(2, 5));
          pack();
          storage.compact();
        });
    assertThat(paused.timeSeries(NAME, Reading.class).history(hour(1)))
        .extracting(version -> version.row().orElseThrow().liters())
        .containsExactly(1.0, 2.0);
    assertThat(beforeRows).isEmpty();
  }

  @Test
  void aLargeRowIsWholeWhenAPageIsMovedBetweenItsHours() {
    makeTheRowLarge();
    feeder.write(batch(1, 1));
    feeder.write(batch(8, 8));

    try (Cursor<Reading> readings = series.scan(TimeRange.ALL)) {
      IntStream.range(0, 4).forEach(hour -> readings.next());
      store.series().packer().settle();
      assertThat(readings.toList()).contains(reading(8, 8));
    }
  }

  @Test
  void packingALargeRowKeepsTheVersionsAroundAMovedSegmentThatCrossesHours() {
    makeTheRowLarge();
    series.put(reading(20, 2));
    feeder.write(batch(20, 1));
    series.put(reading(20, 2));
    feeder.write(batch(21, 7));
    feeder.write(batch(3, 3));
    series.put(reading(30, 4));
    series.put(reading(30, 5));

    assertThat(store.series().packer().packAll(SeriesTable.rowsOf(NAME)).rows()).isEqualTo(1);

    assertThat(all()).endsWith(reading(20, 2), reading(21, 7), reading(30, 5));
    assertThat(series.history(hour(20)))
        .extracting(version -> version.row().orElseThrow().liters())
        .containsExactly(2.0, 1.0, 2.0);
  }

  @Test
  void aMoverThatWakesAfterARemovalBringsNothingBack() {
    feeder.write(batch(1, 1));
    feeder.write(batch(2, 2));
    beforeWrite.add(
        () -> {
          assertThat(series.remove(TimeRange.at(hour(1)))).isEqualTo(1);
          storage.compact();
        });
    paused.series().packer().settle();

    assertThat(beforeWrite).isEmpty();
    assertThat(all()).containsExactly(reading(2, 2));
  }

  @Test
  void aWriteWhoseReplyIsLostWhileItsPageIsSealedKeepsItsPlace() {
    afterAppend.add(
        () -> {
          series.put(reading(1, 2));
          JournalTable table = new JournalTable(storage);
          table.seal(table.state());
        });
    paused.write(batch(1, 1));

    assertThat(afterAppend).isEmpty();
    assertThat(all()).containsExactly(reading(1, 2));
  }

  @Test
  void packingKeepsAValueThatRepeatsOneFromBeforeTheJournals() {
    series.put(reading(1, 2));
    feeder.write(batch(1, 1));
    series.put(reading(1, 2));
    long settled = storage.settle();
    feeder.write(batch(2, 7));

    byte[] row = SeriesTable.rowKey(series.info(), Nanos.of(MARCH));
    store.series().packer().pack(List.of(row), settled);

    assertThat(all()).containsExactly(reading(1, 2), reading(2, 7));
    assertThat(series.history(hour(1))).hasSize(3);
  }

  @Test
  void aDamagedBatchFailsTheReadsThatItMayTouchAndNoWrite() {
    feeder.write(batch(0, 5));
    Cell sound = JournalStores.batches(storage).get(0);
    feeder.write(batch(1, 1));
    Cell batch = JournalStores.batches(storage).get(1);
    flipABit(batch);
    TimeSeries<Reading> unfed = store.putTimeSeries("other", Reading.class);
    unfed.put(reading(1, 9));

    List<ThrowingCallable> touched =
        List.of(
            this::all,
            () -> series.get(hour(1)),
            () -> series.history(hour(1)),
            () -> series.asOf(Instant.ofEpochMilli(batch.timestamp())).scan(TimeRange.ALL).toList(),
            () -> store.series().read(readsOf("other", "other3")).toList(),
            this::pack,
            this::all);
    for (ThrowingCallable read : touched) {
      assertThatThrownBy(read)
          .isInstanceOf(CorruptStoreException.class)
          .hasMessageContainingAll("wrong checksum", "deleteall", "'j:" + batch.name() + "'");
    }
    assertThat(unfed.scan(TimeRange.ALL).toList()).containsExactly(reading(1, 9));
    assertThat(unfed.get(hour(1))).contains(reading(1, 9));
    assertThat(series.asOf(Instant.ofEpochMilli(sound.timestamp())).scan(TimeRange.ALL).toList())
        .containsExactly(reading(0, 5));

    paused.write(batch(2, 2));
    storage.write(JournalTable.NAME, List.of(RowChange.delete(ROW, List.of(batch))));
    assertThat(all()).containsExactly(reading(0, 5), reading(2, 2));
    pack();
    assertThat(JournalStores.batches(storage)).isEmpty();
  }

  @Test
  void aCheckNamesADamagedBatchUntilItIsPutRight() {
    feeder.write(batch(1, 1));
    Cell batch = JournalStores.batches(storage).get(0);
    flipABit(batch);

    assertThat(findings()).singleElement().asString().contains(batch.name(), "deleteall");

    flipABit(batch);
    assertThat(findings()).isEmpty();
    assertThat(all()).containsExactly(reading(1, 1));
  }

  /**
   * At 1, 2 and 3 s, the fixture's batches gave hour 1 a 10, hour 2 a 20 and hour 1 an 11, and were
   * moved. At 4 and 5 s they gave hour 3 a 30 and hour 2 a 21, and are still in the journal. It
   * must open for ever, so never write it again.
   */
  @Test
  void theGoldenJournalStillOpens() throws IOException {
    MemoryStorage golden = new MemoryStorage();
    Store opened = MemoryStores.on(golden);
    golden.createTable(JournalTable.SPEC);
    golden.restore("golden/journal-1.tsv");
    TimeSeries<Reading> found = opened.timeSeries(NAME, Reading.class);

    assertThat(found.scan(TimeRange.ALL).map(Reading::liters).toList())
        .containsExactly(11.0, 21.0, 30.0);
    assertThat(found.asOf(Instant.ofEpochMilli(2500)).scan(TimeRange.ALL).toList())
        .containsExactly(reading(1, 10), reading(2, 20));
    assertThat(found.history(hour(2)))
        .extracting(each -> each.arrival().getEpochSecond())
        .containsExactly(2L, 5L);
  }

  private void flipABit(Cell batch) {
    batch.value()[9] ^= 1;
    Cell copy =
        new Cell(batch.family(), batch.qualifier(), batch.timestamp(), batch.value().clone());
    storage.write(JournalTable.NAME, List.of(RowChange.put(ROW, List.of(copy))));
  }

  private List<Finding> findings() {
    List<Finding> found = new ArrayList<>();
    SeriesCheck check = store.series().check();
    check.check(store.catalog().list("").toList(), found::add);
    check.checkJournal(found::add);
    check.findOrphans(found::add);
    return found;
  }

  private static List<SeriesRead> readsOf(String... names) {
    return Stream.of(names).map(name -> SeriesRead.of(name, TimeRange.ALL)).toList();
  }

  private void makeTheRowLarge() {
    Batch many = new Batch();
    Vector blob = many.addColumn("blob", ColumnType.BLOB);
    for (int hour = 0; hour < 10; hour++) {
      byte[] megabyte = new byte[1 << 20];
      megabyte[0] = (byte) hour;
      many.addTime(Nanos.of(hour(hour)));
      blob.addBytes(megabyte);
    }
    store.write(List.of(new SeriesWrite(withBlob(), many)));
  }

  private ContainerInfo withBlob() {
    return ContainerInfo.timeSeries(
        NAME, Schema.keyed(series.info().schema().column(0), Column.of("blob", ColumnType.BLOB)));
  }

  /** Returns a reading of this fixture's series and of four others. */
  private List<SeriesWrite> batch(int hour, double liters) {
    SeriesWrite own = writeOf(reading(hour, liters)).get(0);
    List<SeriesWrite> writes = new ArrayList<>(List.of(own));
    for (int other = 0; other < 4; other++) {
      ContainerInfo info = ContainerInfo.timeSeries("other" + other, own.container().schema());
      writes.add(new SeriesWrite(info, own.readings()));
    }
    return writes;
  }

  private static boolean runNext(Queue<Runnable> steps, boolean due) {
    if (!due || steps.isEmpty()) {
      return false;
    }
    steps.remove().run();
    return true;
  }
}
