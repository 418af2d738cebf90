package io.cistern.upkeep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.cistern.TimeRange;
import io.cistern.column.Vector;
import io.cistern.container.Row;
import io.cistern.container.SeriesRead;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.hbase.HBaseStorage;
import io.cistern.ingest.ImportLog;
import io.cistern.internal.series.SeriesTable;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import io.cistern.town.Town;
import io.cistern.town.TownFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BulkImportTest {
  private static final String HEADER = "sensor_id,timestamp,liters\n";
  private static final Instant NOON = Instant.parse("2026-06-01T12:00:00Z");

  private static Store store;
  @TempDir Path folder;

  @BeforeAll
  static void open() {
    store = SharedCluster.newStore();
  }

  @AfterAll
  static void close() {
    store.close();
  }

  @Test
  void aFirstLoadFromHdfsSplitsTheTableAndStoresEveryReadingOnce() throws IOException {
    Town town = Town.of(12, 35, 96);
    TownFiles files = new TownFiles(folder);
    files.write(town, TownFiles.Sort.TIME);
    var hdfs = SharedCluster.hbase().getTestFileSystem();
    var remote = hdfs.makeQualified(new org.apache.hadoop.fs.Path("/bulk-test/readings.csv"));
    hdfs.copyFromLocalFile(new org.apache.hadoop.fs.Path(files.readings().toUri()), remote);
    try (Store empty = SharedCluster.newStore()) {
      Cli cli = Cli.on(empty);
      Object[] call = {
        "import",
        "--bulk",
        remote.getParent(),
        "--format",
        "csv",
        "-D",
        "cistern.bulk.region.bytes=24000"
      };

      assertThat(cli.run(call).ok().out()).contains("readings.csv,40320,40320,0,0");

      HBaseStorage storage = empty.unwrap(HBaseStorage.class);
      byte[][] starts =
          storage.connection().getRegionLocator(storage.tableName(SeriesTable.NAME)).getStartKeys();
      assertThat(Stream.of(starts).skip(1).map(key -> new String(key, UTF_8)))
          .hasSizeBetween(1, 3)
          .allMatch(key -> key.matches("READING_m\\d+#"));
      for (int meter = 0; meter < town.meters(); meter++) {
        Vector liters = town.readings(meter).column(0);
        assertThat(liters(empty.timeSeries("READING_" + Town.sensorId(meter))))
            .isEqualTo(IntStream.range(0, liters.size()).mapToObj(liters::get).toList());
      }
      assertThat(cli.run(call).ok().out()).contains("readings.csv,40320,0,40320,0");
    }
  }

  @Test
  void filesTakeEffectInOrderAtTheCommitAndRejectsAreKept() throws IOException {
    Cli.on(store).run("import", file("old.csv", "a," + NOON + ",1\n")).ok();
    Instant before = store.now();
    Path first = file("first.csv", "a," + NOON + ",2\nb," + NOON + ",7\na,soon,4\n");
    Path second = file("second.csv", "a," + NOON + ",3\nb," + NOON + ",7\n");

    Outcome outcome = Cli.on(store).run("import", "--bulk", first, second).expect(3);

    assertThat(outcome.err()).contains("first.csv, line 4");
    assertThat(folder.resolve("first.csv.rejects.csv")).content().contains("a,soon,4");
    TimeSeries<Row> a = store.timeSeries("READING_a");
    assertThat(liters(a)).containsExactly(3.0);
    assertThat(liters(a.asOf(before))).containsExactly(1.0);
    assertThat(store.timeSeries("READING_b").history(NOON)).hasSize(1);
    String writer = Iterables.getLast(a.history(NOON)).writer();
    assertThat(new ImportLog(store).find(writer).orElseThrow().get("file"))
        .isEqualTo(first + " and 1 more");
  }

  @Test
  void oneUnreadableFileStopsTheWholeLoad() throws IOException {
    Path good = file("good.csv", "c," + NOON + ",1\n");
    Path zoneless = file("zoneless.csv", "c,2026-06-01 13:00,1\n");

    Outcome outcome = Cli.on(store).run("import", "--bulk", good, zoneless).expect(1);

    assertThat(outcome.err()).contains("zoneless.csv", "--zone").doesNotContain("\tat ");
    assertThat(store.read(List.of(SeriesRead.of("READING_c", TimeRange.ALL))).toList()).isEmpty();
  }

  @Test
  void readingsLoadedAfterADropAreVisibleAndTheOldOnesAreNot() throws IOException {
    Cli.on(store).run("import", file("dropped.csv", "d," + NOON + ",1\n")).ok();
    store.containers().drop("READING_d");

    Cli.on(store)
        .run("import", "--bulk", file("anew.csv", "d," + NOON.plusSeconds(60) + ",2\n"))
        .ok();

    assertThat(liters(store.timeSeries("READING_d"))).containsExactly(2.0);
  }

  @Test
  void whatABulkLoadCannotDoIsRefused() throws IOException {
    Path file = file("any.csv", "e," + NOON + ",1\n");
    assertThat(Cli.on(store).run("import", "--bulk", "--replace", file).expect(2).err())
        .contains("--replace");
    assertThat(Cli.on(store).withInput(HEADER).run("import", "--bulk", "-").expect(2).err())
        .contains("stdin");
  }

  private Path file(String name, String rows) throws IOException {
    return Files.writeString(folder.resolve(name), HEADER + rows);
  }

  private static List<Object> liters(TimeSeries<Row> series) {
    return series.scan(TimeRange.ALL).map(row -> row.get("liters")).toList();
  }
}
