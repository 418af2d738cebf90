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
import java.util.stream.Stream;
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

  private static Saved<Datastream> put(Datastreams into, String id, String config) {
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

  private static Backfill backfill(String id, String source) {
    put(streams, id, "source: {" + source + "}");
    return streams.backfill(id).retire(true);
  }

  /** Returns a source's values, and checks that a backfill moves the same points. */
  private static List<String> moved(String id, String source) {
    List<String> before = read(source);
    assertThat(backfill(id, source).run().remaining()).isEmpty();
    assertThat(points(streams, DatastreamRead.of(id, TimeRange.ALL))).isEqualTo(before);
    return Lists.transform(before, point -> point.substring(point.indexOf(' ') + 1));
  }

  private static void assertRefused(String source, String... cause) {
    assertThatThrownBy(() -> backfill("refused", source).run()).hasMessageContainingAll(cause);
    assertThat(streams.search(List.of("id=refused", "DATASTREAM_refused"))).isEmpty();
  }

  @Test
  void twoSeriesThatLogAMinuteApartAreAnError() throws Exception {
    String rows = " VALUES (7, 'a', 0, 1), (7, 'b', 60, 100), (7, 'a', 600, 2), (7, 'b', 660, 200)";
    String uneven = ", (7, 'a', 610, 3), (7, 'a', 620, 4)";
    servers
        .sql(
            "CREATE TABLE keyed (site INT, k TEXT, t INT, x INT, UNIQUE (site, k(9), t))",
            "CREATE TABLE indexed (site INT, k CHAR(1), t INT, x INT, KEY (k, t))",
            "CREATE TABLE named (site INT, probe_id TEXT, t INT, x INT)",
            "CREATE TABLE turns (site INT, k TEXT, t INT, x INT)",
            "CREATE VIEW seen AS SELECT * FROM turns",
            "INSERT INTO keyed" + rows + uneven,
            "INSERT INTO indexed" + rows + uneven,
            "INSERT INTO named" + rows + uneven,
            "INSERT INTO turns" + rows)
        .write(
            "pair,site=7,k=a x=1 0\npair,site=7,k=b x=100 60\npair,site=7,k=a x=2 600\npair,site=7,k=b x=200 660");
    String sql = "store: legacy, time: t, time_unit: s, table: ";
    for (String table :
        List.of(
            sql + "keyed",
            sql + "indexed",
            sql + "named",
            sql + "turns",
            sql + "seen",
            "store: influx, table: pair")) {
      String both = table + ", column: x, where: {site: 7}";
      assertThatThrownBy(() -> read(both, TimeRange.since(Instant.ofEpochSecond(650))))
          .hasMessageContainingAll("several series", "=a} and {", "=b}");
      assertRefused(both, "several series");
      assertThat(read(both + ", series_by: []")).hasSizeGreaterThan(3);
    }
    assertThat(moved("one-a", "store: influx, table: pair, column: x, where: {k: a}"))
        .containsExactly("1.0", "2.0");
    assertThat(moved("one-b", sql + "keyed, column: x, where: {k: b}"))
        .containsExactly("100.0", "200.0");
  }

  @Test
  void anExchangedMeterAndAChangingQualityStayOneSeries() throws Exception {
    servers
        .sql(
            "CREATE TABLE swap (meter TEXT, quality TEXT, t INT, x INT, KEY (meter(9), t))",
            "INSERT INTO swap VALUES ('a', 'ok', 1, 1), ('a', 'low', 2, 2), ('b', 'ok', 3, 3), ('b', 'low', 4, 4)")
        .write(
            "swap,meter=a,quality=ok x=1 1\nswap,meter=a,quality=low x=2 2\nswap,meter=a,quality=ok x=3 3\nswap,meter=b,quality=low x=4 4\nswap,meter=c y=1 2");
    for (String from : List.of("store: legacy, time: t, time_unit: s", "store: influx")) {
      assertThat(read(from + ", table: swap, column: x")).hasSize(4);
    }
  }

  @Test
  void aSourceWithNoPointAtAllIsNotGivenUp() throws Exception {
    servers
        .sql("CREATE TABLE typo AS SELECT 'weir' AS site, 5 AS t, 1 AS x")
        .write("typo,site=weir x=1 5");
    for (String from : List.of("store: legacy, time: t, time_unit: s", "store: influx")) {
      String source = from + ", table: typo, column: x, where: {site: wier}";
      assertRefused(source, "no point of 'x' where {site=wier}");
      put(streams, "ended", "ends_before: 2000-01-01, source: {" + source + "}");
      assertThatThrownBy(() -> streams.backfill("ended").run()).hasMessageContaining("no point");
    }
    assertRefused("store: influx, table: tpyo, column: x", "no point");
  }

  @Test
  void pointsInAnotherRetentionPolicyMustBeChosenOrLeftOut() throws Exception {
    servers
        .write("kept,site=a x=1 10\nkept,site=a x=3 30")
        .write("archive", "kept,site=a x=2 20\nonly,site=a x=9 20");
    String kept = "store: influx, table: kept, column: x, where: {site: a}";
    String only = kept.replace("kept", "only");
    assertRefused(kept, "'archive' has such points too");
    assertRefused(only, "'archive' has such points too");
    assertRefused(kept + ", retention_policy: arkive", "arkive");
    assertThat(moved("rp1", kept + ", retention_policy: autogen")).containsExactly("1.0", "3.0");
    assertThat(moved("rp2", only + ", retention_policy: archive")).containsExactly("9.0");
    assertThat(moved("rp3", kept + ", retention_policy: [autogen, archive]"))
        .containsExactly("1.0", "2.0", "3.0");
  }

  @Test
  void rowsWithoutAValueShowWhichPassOfTheRepeatedHourTheOthersAreIn() throws Exception {
    String rows = "('00:30', 1), ('01:00', NULL), ('01:30', NULL), ('01:00', 4), ('01:30', 5)";
    servers.sql(
        "CREATE TABLE holes (id INT AUTO_INCREMENT PRIMARY KEY, ts DATETIME, x DOUBLE)",
        "INSERT INTO holes (ts, x) VALUES ('2019-03-10 02:30', NULL), ('2019-04-00', NULL), "
            + rows.replace("('", "('2019-11-03 "),
        "CREATE TABLE coded AS SELECT id, ts, IFNULL(x, -9999) AS x FROM holes WHERE id > 2",
        "CREATE TABLE shuffled AS SELECT ts, x FROM holes");
    String local = "store: legacy, time: ts, column: x, zone: America/Los_Angeles, table: ";
    for (String table : List.of("holes", "coded, order_by: id, missing: -9999")) {
      assertThat(read(local + table))
          .map(point -> point.substring(11))
          .containsExactly("07:30:00Z 1.0", "09:00:00Z 4.0", "09:30:00Z 5.0");
    }
    assertRefused(local + "shuffled", "order_by");
  }

  @Test
  void aZoneDoesNotShiftATimestamp() throws Exception {
    servers.sql(
        "CREATE TABLE stamped (ts TIMESTAMP, x INT)",
        "INSERT INTO stamped VALUES (FROM_UNIXTIME(1552185000), 1)");
    for (String zone : List.of("America/Los_Angeles", "'+05:00'")) {
      assertThat(read("store: legacy, table: stamped, time: ts, column: x, zone: " + zone))
          .containsExactly(Instant.ofEpochSecond(1552185000) + " 1.0");
    }
  }

  @Test
  void bitsAreNumbers() throws Exception {
    servers.sql(
        "CREATE TABLE bits (t INT, x INT, valid BIT(1), mask BIT(12))",
        "INSERT INTO bits VALUES (1, 10, 1, 300), (2, 20, 0, 0), (3, 30, 1, 49)");
    String bits = "store: legacy, table: bits, time: t, time_unit: s, column: ";
    assertThat(moved("b1", bits + "x, where: {valid: true}")).containsExactly("10.0", "30.0");
    assertThat(moved("b2", bits + "x, where: {valid: FALSE}")).containsExactly("20.0");
    assertThat(moved("b3", bits + "mask, where: {valid: 1}")).containsExactly("300.0", "49.0");
    assertRefused(bits + "x, where: {valid: sure}", "holds numbers");
  }

  @Test
  void aRuleChoosesAmongConflictingDuplicates() throws Exception {
    servers.sql(
        "CREATE TABLE twice (id INT PRIMARY KEY, t INT, x INT, note TEXT)",
        "INSERT INTO twice VALUES (1, 1, 1, 'b'), (2, 1, 1, 'a'), (3, 2, 5, ''), (4, 2, 9, ''), (5, 2, 2, ''), (6, 2, 6, '')");
    String twice = "store: legacy, table: twice, time: t, time_unit: s, column: x";
    assertRefused(twice, "several values", "on_conflict");
    assertRefused(twice + ", on_conflict: last", "order_by");
    assertRefused(twice + ", on_conflict: newest", "d.yaml, line 1", "error, skip, first");
    Map.of("first", "5.0", "last", "6.0", "min", "2.0", "max", "9.0")
        .forEach(
            (rule, value) ->
                assertThat(moved(rule, twice + ", order_by: id, on_conflict: " + rule))
                    .containsExactly("1.0", value));
    assertThat(moved("skip", twice + ", on_conflict: skip")).containsExactly("1.0");
  }

  @Test
  void rulesLeaveOutBadDatesAndCodesForNoValue() throws Exception {
    servers
        .sql(
            "CREATE TABLE dirty (ts DATETIME, x FLOAT)",
            "INSERT INTO dirty VALUES ('2019-01-01', 1), ('2019-02-00', 2), ('2019-03-10 02:30', 3), ('2019-04-01', -999.9), ('2019-05-01', 5)")
        .write("dirty x=1 1\ndirty x=-9999 2");
    String dirty = "store: legacy, table: dirty, time: ts, column: x, zone: America/Los_Angeles";
    assertRefused(dirty, "does not exist", "on_bad_time");
    assertThat(moved("d1", dirty + ", on_bad_time: skip, missing: [-9999, -999.9]"))
        .containsExactly("1.0", "5.0");
    assertThat(moved("d2", "store: influx, table: dirty, column: x, missing: -9999"))
        .containsExactly("1.0");
  }

  @Test
  void aValueWithoutATimeIsNotLeftBehindUnasked() throws Exception {
    servers.sql(
        "CREATE TABLE undated (site INT, ts DATETIME, x INT)",
        "INSERT INTO undated VALUES (1, '2019-01-01', 1), (1, '0000-00-00', 2), (2, '2019-01-01', 3), (2, NULL, 4), (3, '2019-01-01', 5), (3, NULL, NULL)");
    String site = "store: legacy, table: undated, time: ts, column: x, where: {site: ";
    assertRefused(site + "1}", "on_bad_time");
    assertRefused(site + "2}", "on_bad_time");
    assertThat(moved("u1", site + "1}, on_bad_time: skip")).containsExactly("1.0");
    assertThat(moved("u3", site + "3}")).containsExactly("5.0");
  }

  @Test
  void aRuleSkipsOrParsesAFieldThatWasOnceText() throws Exception {
    servers
        .sql(
            "CREATE TABLE worded (t INT, x TEXT)",
            "INSERT INTO worded VALUES (1, ' 1.5'), (2, 'n/a')")
        .write("worded,site=a x=\"1.5\" 1\nworded,site=a x=\"n/a\" 2")
        .write("worded,site=a x=3i 10000000\nworded,site=a x=4.5 20000000");
    String worded = "store: influx, table: worded, column: x";
    assertRefused(worded, "on_text");
    assertThat(moved("w1", worded + ", on_text: skip")).containsExactly("3.0", "4.5");
    assertThat(moved("w2", worded + ", on_text: parse")).containsExactly("1.5", "3.0", "4.5");
    assertThat(
            moved(
                "w3",
                "store: legacy, table: worded, time: t, time_unit: s, column: x, on_text: parse"))
        .containsExactly("1.5");
  }

  @Test
  void backfillKeepsTagsAndText() throws Exception {
    servers
        .sql(
            "CREATE TABLE noted (t INT, x INT, grade ENUM('good', 'poor'), timestamp TEXT)",
            "INSERT INTO noted VALUES (1, 1, 'good', 'añejo'), (2, 2, 'poor', NULL)")
        .write(
            "noted,site=weir,x=tag x=1,note=\"iced\",open=true 1\nnoted,site=weir,x=tag x=2 2\nnoted,site=weir,x=tag note=\"alone\" 3");
    moved("n1", "store: legacy, table: noted, time: t, time_unit: s, column: x");
    moved("n2", "store: influx, table: noted, column: x");
    assertThat(rows("DATASTREAM_n1", "grade", "timestamp_2"))
        .containsExactly("[good, añejo]", "[poor, null]");
    assertThat(rows("DATASTREAM_n2", "site", "x_tag", "note", "open"))
        .containsExactly("[weir, tag, iced, true]", "[weir, tag, null, null]");
  }

  private static List<String> rows(String container, String... columns) {
    return store
        .timeSeries(container)
        .scan(TimeRange.ALL)
        .map(row -> Stream.of(columns).map(row::get).toList().toString())
        .toList();
  }

  @Test
  void aTemplateDefinesEverySeriesOfItsSources() throws Exception {
    servers
        .sql(
            "CREATE TABLE fleet (site INT, t INT, x INT, PRIMARY KEY (site, t))",
            "INSERT INTO fleet VALUES (1, 1, 10), (2, 1, 20), (1, 2, 11)")
        .write("fleet,site=1 x=12 100\nfleet,site=2 x=21 100\nfleet,site=3 x=30 100");
    String template =
        """
        id: fleet-${site}
        for_each: site
        station: well ${site}
        configs:
          - source: {store: legacy, table: fleet, time: t, time_unit: s, column: x}
            ends_before: 1970-01-01T00:01:00Z
          - source: {store: influx, measurement: fleet, field: x}
            begins_at: 1970-01-01T00:01:00Z
        """;
    List<Datastream> all = streams.putDatastreams(expand(template)).definitions();
    all.forEach(stream -> streams.backfill(stream.id()).retire(true).run());

    assertThat(all).map(Datastream::station).containsExactly("well 1", "well 2", "well 3");
    assertThat(all)
        .map(stream -> rows("DATASTREAM_" + stream.id(), "x").toString())
        .containsExactly("[[10.0], [11.0], [12.0]]", "[[20.0], [21.0]]", "[[30.0]]");
    Map.of(
            template.replace("fleet-${site}", "fleet"), "line 1: the id must have ${site}",
            template.replace("well ${site}", "${well}"), "line 3: ${well} is not in for_each",
            template.replace("measurement: fleet", "measurement: flete"),
                "flete in the store influx has no point",
            template.replace("site", "place"), "no column 'place'")
        .forEach(
            (text, cause) -> assertThatThrownBy(() -> expand(text)).hasMessageContaining(cause));
  }

  private static List<Datastream> expand(String template) {
    return streams.expand("t.yaml", template, () -> ZoneOffset.UTC);
  }

  record Other(@RowKey Instant time, double x) {}
}
