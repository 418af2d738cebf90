package io.cistern.server;

import static io.cistern.server.Client.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.TimeRange;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.influxdb.InfluxDB;
import org.influxdb.InfluxDBException;
import org.influxdb.InfluxDBFactory;
import org.influxdb.dto.BatchPoints;
import org.influxdb.dto.Point;
import org.influxdb.dto.Query;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Line protocol into HBase, from InfluxDB's own client and by hand. */
class WriteApiTest {
  private static Store store;
  private static Server server;
  private static Client client;
  private static Client sensor;

  @BeforeAll
  static void start() {
    store = SharedCluster.newStore();
    server = Client.serve(store);
    client = Client.of(server);
    sensor = client.as("Token " + Client.INGEST_TOKEN);
  }

  @AfterAll
  static void stop() {
    server.close();
    store.close();
  }

  @Test
  void aKnownLineMakesItsSeriesAnewAfterADrop() {
    for (int second = 1; second <= 4; second++) {
      sensor.store("/write?precision=s", "water,sensor=known liters=" + second + " " + second);
      if (second == 3) {
        store.containers().drop("READING_known");
      }
    }

    assertThat(client.store("/api/query?format=csv", "SELECT SUM(liters) AS s FROM READING_known"))
        .isEqualTo("s\n4.0\n");
  }

  @Test
  void theInfluxDbClientPingsCreatesItsDatabaseAndWritesGzippedBatches() {
    try (InfluxDB influx = connect(Client.INGEST_TOKEN).enableGzip()) {
      assertThat(influx.ping().isGood()).isTrue();
      assertThat(influx.query(new Query("CREATE DATABASE water", "water", true)).hasError())
          .isFalse();
      BatchPoints.Builder batch = BatchPoints.database("water").precision(TimeUnit.SECONDS);
      for (int i = 0; i < 1000; i++) {
        batch.point(
            point("client " + i % 2, i)
                .addField("liters", 0.1)
                .addField("note", "a \"b\"")
                .build());
      }
      influx.write(batch.build());
    }

    assertThat(
            client.store(
                "/api/query?format=csv",
                "SELECT SUM(liters) AS s, COUNT(*) AS n FROM \"READING_client 1\""))
        .isEqualTo("s,n\n50.0,500\n");
    assertThat(
            store
                .timeSeries("READING_client 0")
                .get(Instant.ofEpochSecond(998))
                .orElseThrow()
                .get("note"))
        .isEqualTo("a \"b\"");
  }

  @Test
  void theInfluxDbClientUnderstandsRefusals() {
    try (InfluxDB good = connect(Client.INGEST_TOKEN);
        InfluxDB bad = connect("another")) {
      Point number = point("typed", 1).addField("liters", 1.5).build();
      Point text = point("typed", 2).addField("liters", "much").build();
      good.write("water", "autogen", number);

      assertThatThrownBy(() -> good.write("water", "autogen", text))
          .hasMessageContaining("liters")
          .isInstanceOfSatisfying(
              InfluxDBException.class, e -> assertThat(e.isRetryWorth()).isFalse());
      assertThatThrownBy(() -> bad.write("water", "autogen", number))
          .hasMessageContaining("valid token");
    }
  }

  @Test
  void everyPrecisionNamesTheSameInstant() {
    Map<String, Long> perHour =
        Map.of(
            "h",
            1L,
            "m",
            60L,
            "s",
            3600L,
            "ms",
            3_600_000L,
            "us",
            3_600_000_000L,
            "",
            3_600_000_000_000L);
    perHour.forEach(
        (precision, factor) ->
            sensor.store(
                "/api/v2/write?org=o&bucket=b&precision=" + precision,
                "water,sensor=precise v" + precision + "=1 " + 480_000 * factor));

    assertThat(store.timeSeries("READING_precise").scan(TimeRange.ALL).toList())
        .singleElement()
        .satisfies(row -> assertThat(row.values()).hasSize(7).doesNotContainNull());
    assertFails(sensor.post("/write?precision=days", "a v=1"), 400, "precision=days");
  }

  @Test
  void measurementsOfOneSensorThatShareAFieldNameKeepTheirOwnColumns() {
    store.putTimeSeries(
        ContainerInfo.timeSeries(
            "READING_imported",
            Schema.keyed(
                Column.of("time", ColumnType.TIMESTAMP), Column.of("value", ColumnType.DOUBLE))));
    for (String id : List.of("fresh", "imported")) {
      sensor.store("/write?precision=s", "temp,sensor=%s value=4 1".formatted(id));
      sensor.store("/write?precision=s", "damp,sensor=%s value=80 1".formatted(id));
      sensor.store(
          "/write?precision=s",
          "damp,sensor=%1$s value=81 2\ntemp,sensor=%1$s value=5 2".formatted(id));

      assertThat(
              client.store("/api/query?format=csv", "SELECT value, damp_value FROM READING_" + id))
          .isEqualTo("value,damp_value\n4.0,80.0\n5.0,81.0\n");
    }
  }

  @Test
  void measurementsThatRaceForAFieldNameAreBothStored() {
    for (int round = 0; round < 20; round++) {
      String id = "race" + round;
      List<CompletableFuture<Void>> posts =
          Stream.of("temp,sensor=%s value=4 1", "damp,sensor=%s value=80 1")
              .map(
                  line ->
                      CompletableFuture.runAsync(
                          () -> sensor.store("/write", line.formatted(id)),
                          task -> new Thread(task).start()))
              .toList();
      posts.forEach(CompletableFuture::join);

      assertThat(store.timeSeries("READING_" + id).scan(TimeRange.ALL).toList())
          .singleElement()
          .satisfies(row -> assertThat(row.values()).hasSize(3).contains(4.0, 80.0));
    }
  }

  @Test
  void aBadLineIsNamedAndTheOthersAreStored() {
    assertFails(
        sensor.post("/write?precision=s", "w,sensor=part v=1 1\nnonsense\nw,sensor=part v=2 2\n"),
        400,
        "partial write: line 2");

    assertThat(client.json("/api/containers/READING_part/datapoints").findValuesAsText("value"))
        .containsExactly("1", "2");
  }

  @Test
  void withoutASensorTagTheMeasurementAndTagsNameTheContainer() {
    sensor.store("/write", "disk,path=/var/50%+x,host=a used=7i");

    assertThat(client.json("/api/containers/READING_disk,host=a,path=%2Fvar%2F50%25+x/datapoints"))
        .hasSize(1);
  }

  @Test
  void aBodyThatCannotBeUnpackedStoresNothing() throws IOException {
    byte[] packed = Client.gzip("w,sensor=cut v=1 1\n".repeat(100).getBytes(UTF_8));
    byte[] cut = Arrays.copyOf(packed, packed.length - 6);

    assertFails(sensor.send("POST", "/write", cut, "Content-Encoding", "gzip"), 400, "gzip");
    assertFails(sensor.send("POST", "/write", packed, "Content-Encoding", "br"), 415, "br");
    assertFails(client.get("/api/containers/READING_cut"), 404, "READING_cut");
  }

  @Test
  void healthAndMetricsTellOfTheStoreAndTheWrites() {
    sensor.store("/write", "w,sensor=counted v=1");

    assertThat(client.as("").json("/health").get("status").asText()).isEqualTo("pass");
    assertThat(sensor.text("/metrics"))
        .containsPattern("(?m)^cistern_points_total [1-9]")
        .doesNotContain("counted");
  }

  private static InfluxDB connect(String password) {
    return InfluxDBFactory.connect(server.uri().toString(), "collector", password);
  }

  private static Point.Builder point(String sensorId, long second) {
    return Point.measurement("water").tag("sensor", sensorId).time(second, TimeUnit.SECONDS);
  }
}
