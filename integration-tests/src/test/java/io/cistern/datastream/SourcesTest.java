package io.cistern.datastream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.cistern.Order;
import io.cistern.Settings;
import io.cistern.TimeRange;
import io.cistern.UnavailableException;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What MariaDB and InfluxDB hold, as datastreams. The definitions live in memory. */
class SourcesTest {
  private static LegacyServers servers;
  private static Store store;
  private static Datastreams streams;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    servers = LegacyServers.start(folder);
    store = storeWith(Map.of());
    streams = Datastreams.open(store);
  }

  @AfterAll
  static void stop() {
    if (servers != null) {
      streams.close();
      servers.close();
    }
  }

  private static Store storeWith(Map<String, String> changes) {
    Map<String, String> settings = new HashMap<>(MemoryStores.NO_WAITING.asMap());
    settings.putAll(servers.settings());
    settings.putAll(changes);
    return new StorageStore(new MemoryStorage(), new Settings(settings));
  }

  private static SavedDefinitions<Datastream> put(Datastreams into, String id, String config) {
    String yaml = "{id: " + id + ", configs: [{" + config + "}]}";
    return into.putDatastreams(Definitions.datastreams("d.yaml", yaml, () -> ZoneOffset.UTC));
  }

  static List<String> points(Datastreams from, DatastreamRead read) {
    List<String> all = new ArrayList<>();
    from.read(read)
        .forEach(
            p ->
                IntStream.range(0, p.size())
                    .forEach(i -> all.add(p.time(i) + " " + p.values()[i])));
    return all;
  }

  private static List<String> read(String source) {
    return read(source, TimeRange.ALL);
  }

  /** Reads a source, and checks that the other order gives the same. */
  private static List<String> read(String source, TimeRange range) {
    put(streams, "s", "source: {" + source + "}");
    DatastreamRead read = DatastreamRead.of("s", range);
    List<String> all = points(streams, read);
    assertThat(Lists.reverse(points(streams, read.withOrder(Order.DESCENDING)))).isEqualTo(all);
    return all;
  }

  @Test
  void readsEveryKindOfTimeAndNumber() throws Exception {
    servers.sql(
        "CREATE TABLE kinds (dt DATETIME(6), ts TIMESTAMP NULL, d DATE, ms BIGINT,"
            + " f FLOAT, n DECIMAL(9,3), b TINYINT(1), note TEXT)",
        "INSERT INTO kinds VALUES ('1969-03-08 02:30:00.000001', '2020-03-08 02:30:00',"
            + " '2020-03-08', 1500, 123456.7, 0.105, 3, 'x'),"
            + " ('2021-01-01', NULL, NULL, NULL, NULL, NULL, NULL, NULL)");
    String table = "store: legacy, table: kinds, ";
    assertThat(read(table + "time: dt, column: f"))
        .containsExactly("1969-03-08T02:30:00.000001Z 123456.7");
    assertThat(read(table + "time: TS, column: N")).containsExactly("2020-03-08T02:30:00Z 0.105");
    assertThat(read(table + "time: d, column: b, zone: '-08:00'"))
        .containsExactly("2020-03-08T08:00:00Z 3.0");
    assertThat(read(table + "time: ms, time_unit: ms, column: b"))
        .containsExactly("1970-01-01T00:00:01.500Z 3.0");
    Instant justAfter = Instant.parse("1969-03-08T02:30:00.000001001Z");
    assertThat(read(table + "time: dt, column: f", TimeRange.since(justAfter))).isEmpty();
    assertThat(read(table + "time: dt, column: f", TimeRange.before(justAfter))).hasSize(1);
    Map.of(
            table + "time: ms, column: f",
            "time_unit",
            table + "time: dt, column: note",
            "'note'",
            table + "time: t, column: f",
            "no column 't'",
            table + "time: dt, column: f, where: {b: three}",
            "holds numbers, not 'three'",
            "store: legacy, table: nope, time: t, column: f",
            "nope",
            "store: influx, database: nope, table: t, column: f",
            "database not found")
        .forEach(
            (source, cause) -> assertThatThrownBy(() -> read(source)).hasMessageContaining(cause));
  }

  @Test
  void localTimeKeepsBothPassesOfTheRepeatedHour() throws Exception {
    String rows =
        "('00:30', 1), ('01:00', 2), ('01:30', 3), ('01:00', 4), ('01:20', 5), ('02:00', 6)";
    servers.sql(
        "CREATE TABLE wall (id INT AUTO_INCREMENT PRIMARY KEY, ts DATETIME, x DOUBLE)",
        "INSERT INTO wall (ts, x) VALUES " + rows.replace("('", "('2019-11-03 "),
        "CREATE TABLE unordered AS SELECT ts, x FROM wall",
        "INSERT INTO unordered VALUES ('2019-03-10 02:30', 7), ('2019-07-01 12:00', 8)");
    String local = "store: legacy, time: ts, column: x, zone: America/Los_Angeles, table: ";
    assertThat(read(local + "wall"))
        .map(point -> point.substring(11))
        .containsExactly(
            "07:30:00Z 1.0",
            "08:00:00Z 2.0",
            "08:30:00Z 3.0",
            "09:00:00Z 4.0",
            "09:20:00Z 5.0",
            "10:00:00Z 6.0");
    assertThat(read(local + "wall", between("2019-11-03T08:30", "2019-11-03T09:20"))).hasSize(2);
    assertThat(read(local + "unordered", between("2019-03-10T12:00", "2019-11-03T08:00")))
        .containsExactly("2019-07-01T19:00:00Z 8.0", "2019-11-03T07:30:00Z 1.0");
    assertThatThrownBy(
            () -> read(local + "unordered", between("2019-11-01T00:00", "2019-12-01T00:00")))
        .hasMessageContaining("order_by");
    assertThatThrownBy(() -> read(local + "unordered"))
        .hasMessageContaining("2019-03-10T02:30, which does not exist in America/Los_Angeles");
  }

  private static TimeRange between(String from, String to) {
    return new TimeRange(Instant.parse(from + ":00Z"), Instant.parse(to + ":00Z"));
  }

  @Test
  void pagesLoseAndRepeatNothing() throws Exception {
    int count = 35_000;
    servers
        .sql(
            "CREATE TABLE many (t INT, x INT, KEY (t)) AS"
                + " SELECT seq DIV 3 AS t, seq DIV 3 AS x FROM seq_0_to_14999")
        .write(
            IntStream.range(0, count)
                .mapToObj(i -> "many x=" + i + "i " + i)
                .collect(Collectors.joining("\n")));
    List<String> expected =
        IntStream.range(0, count)
            .mapToObj(i -> Instant.ofEpochSecond(i) + " " + (double) i)
            .toList();
    assertThat(read("store: influx, measurement: many, field: x")).isEqualTo(expected);
    assertThat(read("store: legacy, table: many, time: t, time_unit: s, column: x"))
        .isEqualTo(expected.subList(0, 5000));
  }

  @Test
  void namesAndValuesStayText() throws Exception {
    servers
        .sql(
            "CREATE TABLE `it's ``a`` table?` (`the time` DATETIME, `m``3` INT, `si\"te` TEXT)",
            "INSERT INTO `it's ``a`` table?` VALUES ('2020-01-01', 1, 'O''Neil \\\\ é'), ('2020-01-01', 2, 'b')")
        .write("it's\\ \"m\",si\"te=O'Neil\\ é f\"1=1 60\nit's\\ \"m\",si\"te=b f\"1=2 60");
    String sql = "store: legacy, table: \"it's `a` table?\", time: the time, column: m`3";
    String influx = "store: influx, measurement: 'it''s \"m\"', field: 'f\"1'";
    assertThat(read(sql + ", where: {'si\"te': 'O''Neil \\ é'}"))
        .containsExactly("2020-01-01T00:00:00Z 1.0");
    assertThat(read(influx + ", where: {'si\"te': 'O''Neil é'}"))
        .containsExactly("1970-01-01T00:01:00Z 1.0");
    for (String source : List.of(sql, influx)) {
      assertThat(read(source + ", where: {'si\"te': \"x' OR 'a'='a\"}")).isEmpty();
      assertThatThrownBy(() -> read(source)).hasMessageContaining("several values");
      assertThatThrownBy(() -> read(source + ", where: {site: b}")).hasMessageContaining("'site'");
    }
  }

  @Test
  void formulasUseOtherColumnsAndFields() throws Exception {
    servers
        .sql("CREATE TABLE two AS SELECT 5 AS t, 0.3e0 AS x, 0.2e0 AS y")
        .write("two x=0.3,y=0.2 5\ntwo y=9 6");
    for (String source : List.of("store: legacy, time: t, time_unit: s", "store: influx")) {
      put(streams, "two", "evaluate: v - y, source: {table: two, column: x, " + source + "}");
      assertThat(points(streams, DatastreamRead.of("two", TimeRange.ALL)))
          .containsExactly("1970-01-01T00:00:05Z 0.1");
    }
  }

  @Test
  void aWrongPasswordIsRefusedWithoutBeingShown() {
    try (Datastreams other =
        Datastreams.open(storeWith(Map.of("cistern.store.legacy.password", "not-the-word")))) {
      assertThatThrownBy(
              () -> put(other, "s", "source: {store: legacy, table: t, time: t, column: c}"))
          .hasMessageContaining("the store legacy: Access denied")
          .hasMessageNotContaining("not-the-word");
    }
  }

  @Test
  void aServerThatNeverAnswersTimesOutByName() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 9, InetAddress.getLoopbackAddress())) {
      for (String scheme : List.of("http", "jdbc:mysql")) {
        Map<String, String> settings =
            Map.of(
                "cistern.store.mute.url",
                scheme + "://127.0.0.1:" + silent.getLocalPort() + "/water",
                "cistern.store.mute.timeout-seconds",
                "1");
        try (Datastreams other = Datastreams.open(storeWith(settings))) {
          assertThat(
                  put(other, "s", "source: {store: mute, table: t, time: t, column: c}").warnings())
              .hasSize(1);
          assertThatThrownBy(() -> points(other, DatastreamRead.of("s", TimeRange.ALL)))
              .isInstanceOf(UnavailableException.class)
              .hasMessageContaining("cannot reach the store mute");
        }
      }
    }
  }

  @Test
  void backfillResumesFindsLateRowsAndLeavesTheFutureToTheSource() throws Exception {
    servers.sql(
        "CREATE TABLE live (t INT PRIMARY KEY, x INT, gain INT) AS"
            + " SELECT seq * 2 AS t, seq AS x, 2 AS gain FROM seq_1_to_3000");
    put(
        streams,
        "live",
        "evaluate: v * gain, source: {store: legacy, table: live, time: t, time_unit: s, column: x}");
    DatastreamRead all = DatastreamRead.of("live", TimeRange.ALL);
    assertThatThrownBy(
            () ->
                streams
                    .backfill("live")
                    .onProgress(
                        points -> {
                          throw new IllegalStateException();
                        })
                    .run())
        .isInstanceOf(IllegalStateException.class);
    assertThat(streams.get("live").version()).isOne();

    servers.sql("INSERT INTO live VALUES (3, 7, 2)", "UPDATE live SET x = 0 WHERE t = 4");
    List<String> before = points(streams, all);
    assertThatThrownBy(() -> streams.backfill("live").run())
        .hasMessageContaining("x = 2.0, but the source has 0.0");
    Backfill.Result result =
        streams
            .backfill("live")
            .replace(true)
            .onProgress(points -> assertThat(points(streams, all)).isEqualTo(before))
            .run();
    assertThat(result.moved().get(0).points()).isEqualTo(3001);
    assertThat(result.moved().get(0).copied()).isBetween(1L, 2500L);
    assertThat(points(streams, all)).isEqualTo(before);

    servers.sql("INSERT INTO live VALUES (9000, 1, 2)");
    assertThat(points(streams, all)).hasSize(3002);
    assertThat(streams.backfill("live").retire(true).run().remaining()).isEmpty();
    servers.sql("DROP TABLE live");
    assertThat(points(streams, all)).hasSize(3002);
  }

  @Test
  void backfillDoesNotSwitchToAContainerThatDiffersOrOverAnEdit() throws Exception {
    servers.write("gauge x=1 10\ngauge x=2 20");
    String config = "ends_before: 2000-01-01, source: {store: influx, table: gauge, column: x}";
    put(streams, "gauge", config);
    store.putTimeSeries("taken", Other.class).put(new Other(Instant.ofEpochSecond(15), 9));
    assertThatThrownBy(() -> streams.backfill("gauge").into("taken").run())
        .hasMessageContaining("taken holds a point that the source lacks");
    assertThat(store.timeSeries("taken").scan(TimeRange.ALL).toList()).hasSize(1);
    assertThatThrownBy(
            () ->
                streams
                    .backfill("gauge")
                    .onProgress(n -> put(streams, "gauge", config + ", evaluate: 2*v"))
                    .run())
        .hasMessageContaining("it was changed meanwhile");
    assertThat(streams.get("gauge").configs().get(0).evaluate()).isPresent();
  }

  record Other(@RowKey Instant time, double x) {}
}
