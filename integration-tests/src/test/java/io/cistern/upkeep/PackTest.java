package io.cistern.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.SeriesWrite;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.container.Version;
import io.cistern.hbase.BackgroundPacker;
import io.cistern.hbase.HBaseStorage;
import io.cistern.internal.series.SeriesTable;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.storage.StoredRow;
import io.cistern.internal.store.StorageStore;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import io.cistern.town.Town;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PackTest {
  private static final Town TOWN = Town.of(3, 2, 48);
  private static final String SETTLING = "PT0.3S";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static String namespace;
  private static Store store;

  @BeforeAll
  static void open() {
    namespace = SharedCluster.newNamespace();
    store = SharedCluster.open(namespace);
  }

  @AfterAll
  static void close() {
    store.close();
  }

  @Test
  void theCommandMergesAFeedAndChangesNoAnswer() throws IOException {
    feed("FED_a", 0, 0, 40);
    Instant between = store.now();
    feed("FED_a", 1, 30, 60);
    feed("OTHER_a", 2, 0, 5);
    List<Row> now = rows(store.timeSeries("FED_a"));
    List<Row> then = rows(store.timeSeries("FED_a").asOf(between));
    Instant corrected = Nanos.toInstant(TOWN.readings(0).time(35));
    List<Version<Row>> history = store.timeSeries("FED_a").history(corrected);

    assertThat(pack("fed_").ok().out().lines()).endsWith("1,70,1,0");

    assertThat(cells("FED_a")).hasSize(1);
    assertThat(cells("OTHER_a")).hasSize(5);
    assertThat(rows(store.timeSeries("FED_a"))).hasSize(60).isEqualTo(now);
    assertThat(rows(store.timeSeries("FED_a").asOf(between))).hasSize(40).isEqualTo(then);
    assertThat(store.timeSeries("FED_a").history(corrected)).hasSize(2).isEqualTo(history);
    assertThat(cellsWithDeleted("FED_a")).as("one segment and its history").isEqualTo(2);
    assertThat(pack("fed_").ok().out().lines()).endsWith("0,0,0,0");
  }

  @Test
  void theCommandFreesExpiredReadings() throws IOException {
    store.write(
        List.of(
            write("OLD_a", TOWN.startingOn(LocalDate.of(2001, 1, 1), ZoneOffset.UTC).readings(0))));
    store.containers().setExpiry("OLD_a", Optional.of(Duration.ofDays(365)));

    pack("OLD_").ok();

    assertThat(cellsWithDeleted("OLD_a")).isZero();
  }

  @Test
  void aDamagedRowIsLeftAloneAndTheOthersArePacked() {
    feed("HURT_a", 0, 0, 3);
    feed("HURT_b", 1, 0, 3);
    StoredRow row = storedRows("HURT_a").get(0);
    Cell cell = row.cells().get(0);
    Cell damaged = new Cell(cell.family(), cell.qualifier(), cell.timestamp(), new byte[] {99, 1});
    store
        .unwrap(Storage.class)
        .write(SeriesTable.NAME, List.of(RowChange.put(row.key(), List.of(damaged))));

    var outcome = pack("HURT_").expect(3);

    assertThat(outcome.out().lines()).endsWith("1,3,1,1");
    assertThat(outcome.err()).contains("cistern verify");
    assertThat(cells("HURT_a")).hasSize(3);
    store.containers().drop("HURT_a");
  }

  @Test
  void aPrefixThatNamesNothingIsRefused() {
    assertThat(pack("TYPO").expect(1).err()).contains("Cannot pack 'TYPO'");
  }

  @Test
  void twoBackgroundPackersKeepUpWithAWriterAndAReaderMissesNothing() throws Exception {
    try (Store own =
            SharedCluster.get()
                .store(SharedCluster.newNamespace())
                .set(StorageStore.SETTLING_WINDOW, SETTLING)
                .set(BackgroundPacker.INTERVAL, "PT0.02S")
                .set(BackgroundPacker.MIN_SEGMENTS, "1")
                .open();
        BackgroundPacker one = BackgroundPacker.start(own);
        BackgroundPacker two = BackgroundPacker.start(own)) {
      for (int slot = 0; slot < TOWN.slots(); slot++) {
        own.write(List.of(write("LIVE", TOWN.readings(0, slot, slot + 1))));
        assertThat(rows(own.timeSeries("LIVE"))).hasSize(slot + 1);
        Thread.sleep(10);
      }
      List<Row> written = rows(own.timeSeries("LIVE"));
      Stopwatch waited = Stopwatch.createStarted();
      while (storedRows(own, "LIVE").get(0).cells().size() > 1) {
        assertThat(waited.elapsed()).isLessThan(PATIENCE);
        Thread.sleep(20);
      }
      assertThat(rows(own.timeSeries("LIVE"))).isEqualTo(written);
    }
  }

  private static Outcome pack(String prefix) {
    return Cli.on(store)
        .run(
            "pack", prefix, "--format", "csv", "-D", StorageStore.SETTLING_WINDOW + "=" + SETTLING);
  }

  private static void feed(String container, int meter, int from, int to) {
    for (int slot = from; slot < to; slot++) {
      store.write(List.of(write(container, TOWN.readings(meter, slot, slot + 1))));
    }
  }

  private static SeriesWrite write(String container, Batch readings) {
    return new SeriesWrite(ContainerInfo.timeSeries(container, Town.SCHEMA), readings);
  }

  private static List<Row> rows(TimeSeries<Row> series) {
    return series.scan(TimeRange.ALL).toList();
  }

  private static List<Cell> cells(String container) {
    return storedRows(container).stream().flatMap(row -> row.cells().stream()).toList();
  }

  private static List<StoredRow> storedRows(String container) {
    return storedRows(store, container);
  }

  private static List<StoredRow> storedRows(Store in, String container) {
    CellQuery segments = CellQuery.LATEST.inFamilies(SeriesTable.READINGS);
    return in.unwrap(Storage.class)
        .scan(SeriesTable.NAME, RowScan.of(List.of(SeriesTable.rowsOf(container)), segments))
        .toList();
  }

  /** Counts all that HBase still holds, with deleted cells and their markers. */
  private static int cellsWithDeleted(String container) throws IOException {
    HBaseStorage storage = store.unwrap(HBaseStorage.class);
    var scan =
        new org.apache.hadoop.hbase.client.Scan()
            .setStartStopRowForPrefixScan(SeriesTable.rowsOf(container).start())
            .setRaw(true)
            .readAllVersions();
    try (var table = storage.connection().getTable(storage.tableName(SeriesTable.NAME));
        var rows = table.getScanner(scan)) {
      return Streams.stream(rows).mapToInt(row -> row.size()).sum();
    }
  }
}
