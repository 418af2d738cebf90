package io.cistern.datastream;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.cistern.internal.number.Decimals;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three meters with the same hourly readings of 10.1 L in June 2020. The meter "plain" has no
 * datastream, "whole" has one over HBase, and "split" has its first half in MariaDB.
 */
class DatastreamBillingTest {
  private static final Instant JUNE = Instant.parse("2020-06-01T00:00:00Z");
  private static final int HOURS = 30 * 24;

  @TempDir Path folder;
  private Cli cli;

  @Test
  void billsFollowStitchingAndAnnotationsAndAreHeldWhenAStoreIsDown() throws Exception {
    try (LegacyServers servers = LegacyServers.start(folder)) {
      cli = servers.cli(SharedCluster.newNamespace());
      load(servers);
      assertThat(summaries(bill("2020-06").ok()))
          .containsExactly(
              "plain billed 7272 19.54", "split billed 7272 19.54", "whole billed 7272 19.54");

      String raw = cli.run("query", "SELECT * FROM READING_split").ok().out();
      run(
          "annotation put",
          """
          id: read-high
          datastreams: [split, "READING_plain#liters"]
          begins_at: 2020-06-12T00:00:00Z
          ends_before: 2020-06-19T00:00:00Z
          evaluate: v * 0.96
          """);
      // The week lies across the seam, and loses 168 * 0.404 L.
      Outcome revised = bill("2020-06").ok();
      assertThat(summaries(revised))
          .containsExactly(
              "plain billed 7204.128 19.41",
              "split billed 7204.128 19.41",
              "whole billed 7272 19.54");
      assertThat(byAccount(revised).get("split")).containsEntry("adjustment", "-0.13");
      assertThat(cli.run("explain", "split").ok().out()).contains("read-high", "19.41");
      assertThat(cli.run("query", "SELECT * FROM READING_split").ok().out()).isEqualTo(raw);
    }
    Map<String, Map<String, String>> july = byAccount(bill("2020-07").expect(3));
    assertThat(july.get("split")).containsEntry("status", "held");
    assertThat(july.get("split").get("reason")).contains("cannot reach the store legacy");
    assertThat(july.get("whole")).containsEntry("status", "billed");
    assertThat(cli.run("explain", "split", "--period", "2020-06", "--zone", "UTC").ok().out())
        .contains("read-high", "19.41");
  }

  private void load(LegacyServers servers) throws Exception {
    servers.sql(
        "CREATE TABLE hourly AS SELECT TIMESTAMP '2020-06-01 00:00:00' + INTERVAL seq HOUR AS ts,"
            + " 0.0101 AS m3 FROM seq_0_to_"
            + (HOURS / 2 - 1));
    StringBuilder readings = new StringBuilder("sensor,timestamp,liters\n");
    for (String sensor : List.of("plain", "whole", "split")) {
      for (int hour = sensor.equals("split") ? HOURS / 2 : 0; hour < HOURS + 31 * 24; hour++) {
        readings.append("%s,%s,10.1\n".formatted(sensor, JUNE.plus(Duration.ofHours(hour))));
      }
    }
    run("import", readings.toString());
    run(
        "datastream put",
        """
        - {id: whole, unit: L, configs: [source: {container: READING_whole, column: liters}]}
        - id: split
          unit: L
          configs:
            - source: {store: legacy, table: hourly, time: ts, column: m3}
              evaluate: v * 1000
            - source: {container: READING_split, column: liters}
              begins_at: 2020-06-16T00:00:00Z
              ends_before: 2020-07-01T00:00:00Z
        """);
    run(
        "tariff add town",
        "metadata: {bill_unit: kilolitre}\nrate_structure: {HOME: {bill: 5 + 2*usage_ccf}}");
    run(
        "accounts import",
        """
        account_id,sensor_ids,tariff,class
        plain,plain,town,HOME
        whole,whole,town,HOME
        split,split,town,HOME
        """);
    run("meters import", "sensor_id,datastream\nwhole,whole\nsplit,split\n");
  }

  private void run(String command, String content) throws IOException {
    Path file = Files.writeString(folder.resolve("input.txt"), content);
    cli.run(Stream.concat(Splitter.on(' ').splitToStream(command), Stream.of(file)).toArray()).ok();
  }

  private Outcome bill(String period) {
    return cli.run("bill", "--period", period, "--zone", "UTC", "--format", "csv");
  }

  private static Map<String, Map<String, String>> byAccount(Outcome bills) {
    return new TreeMap<>(Maps.uniqueIndex(bills.csv(), bill -> bill.get("account_id")));
  }

  private static List<String> summaries(Outcome bills) {
    return byAccount(bills).values().stream()
        .map(
            bill ->
                String.join(
                    " ",
                    bill.get("account_id"),
                    bill.get("status"),
                    Decimals.plain(new BigDecimal(bill.get("liters"))),
                    bill.get("total")))
        .toList();
  }
}
