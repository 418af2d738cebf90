package io.cistern.datastream;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.cistern.TimeRange;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Store;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import io.cistern.server.Listener;
import io.cistern.server.Server;
import io.cistern.server.http.AccessTokens;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The same lines go to the write API and to a real InfluxDB, which must keep no more values. */
class WriteParityTest {
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String TOKEN = "a-token-for-the-test";
  private static final AtomicInteger CASES = new AtomicInteger();
  private static LegacyServers servers;
  private static Store store;
  private static Server server;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    servers = LegacyServers.startInflux(folder);
    store = new StorageStore(new MemoryStorage(), MemoryStores.NO_WAITING);
    server =
        Server.start(
            store,
            request -> {
              throw new UnsupportedOperationException();
            },
            Listener.onLoopback(0),
            new AccessTokens(TOKEN, Optional.empty()),
            Optional.empty());
  }

  @AfterAll
  static void stop() {
    if (servers != null) {
      server.close();
      servers.close();
    }
  }

  /** Each case has lines for one instant, in which @ stands for an id of its own. */
  static Stream<List<String>> lookalikes() {
    return Stream.of(
        List.of("w@,sensor=@,channel=fwd liters=100", "w@,sensor=@,channel=rev liters=2"),
        List.of(
            "w@,sensor=@ v=1", "w@,sensor=@,a=b v=2", "w@,sensor=@,A=b v=3", "w@,sensor=@,a=B v=4"),
        List.of(
            "w@,sensor=@,a=x,b=y v=1", "w@,sensor=@,a=y,b=x v=2", "w@,sensor=@,a=x\\,b\\=y v=3"),
        List.of("w@,sensor=@,a=1,b=2 v=1", "w@,b=2,sensor=@,a=1 u=2", "w@,sensor=@,a=2 v=3,v_2=4"),
        List.of("w@,sensor=@ Q=100,q=2"),
        List.of("w@,sensor=@ Q=100", "w@,sensor=@ q=2", "W@,sensor=@ q=3"),
        List.of("w@ Q=100,q=2", "w@ q_2=3"),
        List.of(
            "w@,sensor=@ timestamp=1,Timestamp=2", "w@ timestamp=3", "w@,sensor=@,timestamp=x v=4"),
        List.of("t@,sensor=@ v=1", "h@,sensor=@ v=2", "h@,sensor=@ h@_v=3"),
        List.of("w@,sensor=@,site=7 site=8", "w@,sensor=@,note=a note=\"text b\""),
        List.of("w@ v=1", "w@,sensor=w@ v=2", "x@,sensor=w@ v=3"),
        List.of("w@,sensor=@ v=1", "w@,sensor=@\\  v=2", "w@,sensor=@\u200b v=3"),
        List.of(
            "w@,sensor=@\u00e9 v=1",
            "w@,sensor=@e\u0301 v=2",
            "w@,a=\u00e9 v=3",
            "w@,a=e\u0301 v=4"),
        List.of("w@,a\\=b=c v=1", "w@,a=b\\=c v=2", "w@\\,a=b v=3", "w@,a=b v=4"),
        List.of("w@,a=# v=1", "w@,a=%23 v=2", "w@,a=%2523 v=3"),
        List.of(
            "w@,sensor=@ note=\"text a\nb\",v=1",
            "w@,sensor=@ more=\"text \r\n# \\\"\nw@ v=9 60\n\""));
  }

  @ParameterizedTest
  @MethodSource("lookalikes")
  void keepsEveryValueThatInfluxDbKeeps(List<String> lines) throws Exception {
    for (String sending : List.of("together", "in turn", "backwards", "at once")) {
      String id = "c" + CASES.incrementAndGet() + "z";
      List<String> own = Lists.transform(lines, line -> line.replace("@", id) + " 60");
      servers.write(String.join("\n", own));
      // The second round must find the columns of the first.
      for (int round = 0; round < 2; round++) {
        switch (sending) {
          case "together" -> send(String.join("\n", own)).join();
          case "in turn" -> own.forEach(line -> send(line).join());
          case "backwards" -> Lists.reverse(own).forEach(line -> send(line).join());
          default ->
              own.stream().map(WriteParityTest::send).toList().forEach(CompletableFuture::join);
        }
        assertThat(inCistern(id))
            .as(sending)
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(inInflux(id));
      }
    }
  }

  private static CompletableFuture<Void> send(String body) {
    HttpRequest request =
        HttpRequest.newBuilder(server.uri().resolve("/write?precision=s"))
            .header("Authorization", "Token " + TOKEN)
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .thenAccept(reply -> assertThat(reply.statusCode()).as(reply.body()).isEqualTo(204));
  }

  /** The text of a field begins with "text", which tells it from a tag. */
  private static List<Object> inCistern(String id) {
    List<Object> values = new ArrayList<>();
    for (ContainerInfo container : store.containers().list("READING_").toList()) {
      if (container.name().contains(id)) {
        store
            .timeSeries(container.name())
            .scan(TimeRange.ALL)
            .forEach(row -> values.addAll(row.values()));
      }
    }
    values.removeIf(
        value -> !(value instanceof Double) && !String.valueOf(value).startsWith("text"));
    return values;
  }

  private static List<Object> inInflux(String id) throws Exception {
    List<Object> values = new ArrayList<>();
    JsonNode reply = servers.query("SELECT *::field FROM /" + id + "/ GROUP BY *");
    for (JsonNode row : Iterables.concat(reply.findValues("values"))) {
      for (JsonNode cell : Iterables.skip(row, 1)) {
        if (!cell.isNull()) {
          values.add(cell.isNumber() ? (Object) cell.doubleValue() : cell.textValue());
        }
      }
    }
    return values;
  }
}
