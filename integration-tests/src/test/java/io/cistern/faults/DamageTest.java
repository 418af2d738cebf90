package io.cistern.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Store;
import io.cistern.internal.catalog.Purge;
import io.cistern.internal.series.SeriesTable;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.Storage;
import io.cistern.testing.Cli;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Cells are damaged behind the store's back. */
class DamageTest {
  @TempDir static Path folder;
  private static Store store;
  private static Storage storage;
  private static Cli cli;
  private static Month month;

  @BeforeAll
  static void load() throws IOException {
    store = SharedCluster.newStore();
    storage = store.unwrap(Storage.class);
    cli = Cli.on(store);
    month = Month.write(folder, 0, 4);
    month.addAccounts(cli);
    cli.run(month.importing()).ok();
  }

  @AfterAll
  static void close() {
    store.close();
  }

  @Test
  void onlyTheAccountsOfDamagedOrNewerSegmentsAreHeld() {
    Cell second = segmentOf("m2");
    Cell third = segmentOf("m3");
    byte[] flipped = second.value().clone();
    flipped[flipped.length / 2] ^= 1;
    byte[] newer = third.value().clone();
    newer[0] = 3;
    int end = newer.length - Integer.BYTES;
    ByteBuffer.wrap(newer).putInt(end, Hashing.crc32().hashBytes(newer, 0, end).asInt());
    overwrite("m2", second, flipped);
    overwrite("m3", third, newer);
    try {
      List<Map<String, String>> bills = cli.run(month.billing()).expect(3).csv();
      assertThat(bills)
          .extracting(bill -> bill.get("status"))
          .containsExactly("billed", "held", "held", "billed");
      assertThat(bills.get(1).get("reason")).contains("READING_m2#2026-01", "damaged");
      assertThat(bills.get(2).get("reason")).contains("READING_m3#2026-01", "upgrade");
      assertThat(cli.run("verify", "--repair", "--format=csv").expect(3).csv())
          .extracting(finding -> finding.get("subject"))
          .containsExactly("READING_m2", "READING_m3");
      assertThat(segmentOf("m2").value()).isEqualTo(flipped);
    } finally {
      overwrite("m2", second, second.value());
      overwrite("m3", third, third.value());
    }
    cli.run(month.billing()).ok();
  }

  @Test
  void verifyWritesLostAvroFilesAgain(@TempDir Path empty) throws IOException {
    cli.run(month.billing()).ok();
    String bills = "--bills=" + empty.toUri();
    assertThat(cli.run("verify", bills).expect(3).out()).contains("run 1", "Avro file");
    cli.run("verify", bills, "--repair").ok();
    assertThat(empty.resolve("2026-01-01_2026-02-01/run-000001.avro")).isNotEmptyFile();
    cli.run("verify", bills).ok();
  }

  @Test
  void verifyFindsAndRepairsAnIndexThatLostEntries() {
    RowCollection<Row> accounts = store.collection("ACCOUNTS");
    accounts.createIndex("by tariff", "tariff");
    RowRange entries = RowRange.prefix("#ACCOUNTS#".getBytes(UTF_8));
    Purge.rows(storage, "collections", entries, () -> true);
    assertThat(cli.run("verify").expect(3).out()).contains("'by tariff' lacks 4");
    cli.run("verify", "--repair").ok();
    assertThat(accounts.scanIndex("by tariff", KeyRange.ALL).toList()).hasSize(4);
    assertThat(cli.run("verify").ok().err()).contains("Nothing is wrong");
  }

  @Test
  void verifyNamesReadingsThatNoContainerOwns() {
    Cell cell = segmentOf("m1");
    overwrite("stray", cell, cell.value());
    try {
      assertThat(cli.run("verify").expect(3).out()).contains("READING_stray", "no such series");
    } finally {
      Purge.rows(storage, SeriesTable.NAME, SeriesTable.rowsOf("READING_stray"), () -> true);
    }
  }

  private static byte[] rowOf(String sensor) {
    return ("READING_" + sensor + "#2026-01").getBytes(UTF_8);
  }

  private static Cell segmentOf(String sensor) {
    return storage
        .get(SeriesTable.NAME, List.of(rowOf(sensor)), CellQuery.LATEST)
        .get(0)
        .cells()
        .get(0);
  }

  private static void overwrite(String sensor, Cell cell, byte[] value) {
    Cell changed = new Cell(cell.family(), cell.qualifier(), cell.timestamp(), value);
    storage.write(SeriesTable.NAME, List.of(RowChange.put(rowOf(sensor), List.of(changed))));
  }
}
