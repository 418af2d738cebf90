package io.cistern.datastream;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.cistern.TimeRange;
import io.cistern.container.Store;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example of a migration, from the command line, over MariaDB, InfluxDB and HBase. */
class MigrationTest {
  private static final Path EXAMPLE =
      Path.of(System.getProperty("cistern.home"), "examples", "migration");

  private static final List<String> POINTS =
      List.of(
          "2017-12-30T00:00:00Z 3.1",
          "2017-12-31T00:00:00Z 3.2",
          "2018-01-01T00:00:00Z 3.5",
          "2019-01-01T00:00:00Z 4.0",
          "2020-01-01T00:00:00Z 4.5",
          "2021-03-02T00:00:00Z 5.0 drift",
          "2021-03-08T00:00:00Z 5.0");

  private static final int LONG_ROWS = 60_000;

  @TempDir Path folder;
  private Cli cli;

  @Test
  void aDatastreamIsStitchedAndMovedUntilTheOldServersCanStop() throws Exception {
    String namespace = SharedCluster.newNamespace();
    List<String> longPoints;
    try (LegacyServers servers = LegacyServers.start(folder);
        Store store = SharedCluster.open(namespace)) {
      cli = servers.cli(namespace);
      servers.sql(Files.readString(EXAMPLE.resolve("levels.sql")));
      servers.write(Files.readString(EXAMPLE.resolve("stage.lp")));
      cli.run("import", EXAMPLE.resolve("readings.csv")).ok();
      cli.run("datastream", "put", EXAMPLE.resolve("creek-level.yaml")).ok();
      cli.run("annotation", "put", EXAMPLE.resolve("drift.yaml")).ok();

      readsAcrossTheSeams();
      readsPastEmptySources();
      longPoints = killsABackfillHalfway(servers, store);
      cli.run("datastream", "backfill", "creek-level").ok();
      movesEverySeriesOfATemplate(servers);
      assertThat(cli.run("query", "SELECT * FROM DATASTREAMS").ok().out())
          .contains("creek-level")
          .doesNotContain(LegacyServers.PASSWORD);
    }
    assertThat(points("creek-level")).isEqualTo(POINTS);
    assertThat(points("long")).isEqualTo(longPoints);
    assertThat(cli.run("datastream", "history", "creek-level", "--format", "csv").ok().csv())
        .hasSize(2);

    Outcome down = cli.run("datapoints", "gaps").expect(1);
    assertThat(down.out()).isEmpty();
    assertThat(down.err())
        .contains("Cannot read the datastream gaps: cannot reach the store legacy");
    assertThat(cli.run("datapoints", "gaps", "--from", "2019-06-01T00:00:00Z").expect(1).err())
        .contains("cannot reach the store influx");
  }

  private void readsAcrossTheSeams() {
    assertThat(points("creek-level")).isEqualTo(POINTS);
    for (boolean descending : List.of(false, true)) {
      List<String> paged = new ArrayList<>();
      String order = "--descending=" + descending;
      List<String> page = points("creek-level", "--limit=3", order);
      while (!page.isEmpty()) {
        assertThat(page).hasSize(Math.min(3, POINTS.size() - paged.size()));
        paged.addAll(page);
        String last = page.get(page.size() - 1).substring(0, 20);
        page = points("creek-level", "--limit=3", order, "--after", last);
      }
      assertThat(descending ? Lists.reverse(paged) : paged).isEqualTo(POINTS);
    }
    assertThat(points("creek-level", "--from", "2018-01-01", "--to", "2020-01-01", "--zone", "UTC"))
        .isEqualTo(POINTS.subList(2, 4));
    assertThat(points("creek-level", "--raw"))
        .map(point -> point.substring(21))
        .containsExactly("3.1", "3.2", "106.68", "121.92", "1.3716", "1.58496", "1.524");
    assertThat(points("creek-level", "--unit", "m", "--limit", "1"))
        .containsExactly("2017-12-30T00:00:00Z 0.94488");
    assertThat(
            cli.run("datapoints", "creek-level", "--window=year", "--zone=UTC", "--format=csv")
                .ok()
                .csv())
        .map(year -> Double.valueOf(year.get("sum")))
        .containsExactly(6.3, 3.5, 4.0, 4.5, 10.0);

    cli.run("annotation", "disable", "drifting-sensor").ok();
    assertThat(points("creek-level")).contains("2021-03-02T00:00:00Z 5.2");
    cli.run("annotation", "enable", "drifting-sensor").ok();
  }

  private void readsPastEmptySources() throws IOException {
    put(
        Files.readString(EXAMPLE.resolve("creek-level.yaml"))
            .replace("creek-level", "gaps")
            .replace("site: 7}}\n  - begins_at: 2018", "site: 9}}\n  - begins_at: 2018")
            .replace("measurement: stage", "measurement: unwritten"));
    assertThat(points("gaps")).hasSize(3).first().isEqualTo(POINTS.get(4));
    assertThat(points("gaps", "--descending")).hasSize(3).last().isEqualTo(POINTS.get(4));
  }

  /** InfluxDB is paused, so the backfill is sure to be alive, with MariaDB's span copied. */
  private List<String> killsABackfillHalfway(LegacyServers servers, Store store) throws Exception {
    servers
        .sql(
            "CREATE TABLE years (KEY (t)) AS SELECT seq * 60 AS t, seq / 10 AS x FROM seq_1_to_"
                + LONG_ROWS)
        .write("years x=1.5 946684800\nyears x=2.5 946684860");
    put(
        """
        id: long
        configs:
          - source: {store: legacy, table: years, time: t, time_unit: s, column: x}
            ends_before: 2000-01-01T00:00:00Z
          - source: {store: influx, measurement: years, field: x}
            begins_at: 2000-01-01T00:00:00Z
            ends_before: 2001-01-01T00:00:00Z
        """);
    List<String> before = points("long");
    assertThat(before).hasSize(LONG_ROWS + 2);

    Path log = folder.resolve("backfill.log");
    servers.signalInflux("STOP");
    Process backfill =
        cli.process("datastream", "backfill", "long")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      while (store.containers().find("DATASTREAM_long").isEmpty()
          || store.timeSeries("DATASTREAM_long").scan(TimeRange.ALL).first().isEmpty()) {
        assertThat(backfill.isAlive()).as(Files.readString(log)).isTrue();
        Thread.sleep(50);
      }
    } finally {
      backfill.destroyForcibly().waitFor();
      servers.signalInflux("CONT");
    }
    assertThat(cli.run("datastream", "show", "long").ok().out()).doesNotContain("DATASTREAM_long");
    assertThat(points("long")).isEqualTo(before);

    List<Map<String, String>> moved =
        cli.run("datastream", "backfill", "long", "--format", "csv").ok().csv();
    assertThat(moved).map(span -> span.get("points")).containsExactly("" + LONG_ROWS, "2");
    assertThat(Integer.parseInt(moved.get(0).get("copied"))).isLessThan(LONG_ROWS);
    return before;
  }

  private void movesEverySeriesOfATemplate(LegacyServers servers) throws Exception {
    Object[] backfill = {
      "datastream", "backfill", "--retire", "--template", EXAMPLE.resolve("every-site.yaml")
    };
    servers.write("archive", "stage,site=7 cm=1 1546300860");
    assertThat(cli.run(backfill).expect(1).err())
        .contains("level-7: cannot use stage", "Of 2 datastreams, 1 are wholly moved");
    assertThat(points("level-8"))
        .containsExactly("2017-12-31T00:00:00Z 0.4", "2019-01-01T00:00:00Z 0.5");

    cli.run(backfill).expect(1);
    assertThat(cli.run("datastream", "history", "level-8", "--format", "csv").ok().csv())
        .hasSize(2);
  }

  private void put(String yaml) throws IOException {
    cli.run("datastream", "put", Files.writeString(folder.resolve("stream.yaml"), yaml)).ok();
  }

  private List<String> points(String id, Object... options) {
    Object[] call =
        Stream.concat(Stream.of("datapoints", id, "--format=csv"), Stream.of(options)).toArray();
    return cli.run(call).ok().csv().stream()
        .map(row -> (row.get("time") + " " + row.get("value") + " " + row.get("flags")).strip())
        .toList();
  }
}
