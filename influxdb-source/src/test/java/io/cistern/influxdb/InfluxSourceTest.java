package io.cistern.influxdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.Settings;
import io.cistern.column.Batch;
import io.cistern.datastream.source.RemoteDatabase;
import io.cistern.datastream.source.ServerSettings;
import io.cistern.datastream.source.Source;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The plug-in against a server on loopback that gives prepared replies. */
class InfluxSourceTest {
  private record Reply(int status, String body) {}

  private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer http;

  @BeforeEach
  void listen() throws IOException {
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext("/", this::answer);
    http.start();
  }

  @AfterEach
  void stop() {
    http.stop(0);
  }

  @Test
  void takesOnlyHttpUrlsWithoutAPassword() {
    assertThat(connect(url())).isPresent();
    assertThat(connect(url().replace("http:", "jdbc:mysql:"))).isEmpty();
    assertThatThrownBy(() -> connect(url().replace("//", "//me:sesame@")))
        .hasMessageContaining("write cistern.store.old.url like")
        .hasMessageNotContaining("sesame");
  }

  @Test
  void quotesNamesAndBindsValues() {
    reply("[\"level\",\"float\"],[\"note\",\"string\"]", false);
    reply("[\"site\"]", false);
    reply("[20,0.25],[10,null]", false);

    RemoteDatabase.RemoteTable table = open(Map.of("site", "O'Neil"));
    Batch rows = table.fetch(5, 30, List.of("level"), Order.DESCENDING, 9).rows();

    assertThat(table.columns().orElseThrow()).containsExactly("level");
    assertThat(requests.get(2))
        .isEqualTo(
            "/query?epoch=ns&db=water&q=SELECT \"level\"::field FROM \"6\\\" pipe\""
                + " WHERE time >= 5 AND time < 30 AND \"site\"::tag = $p0"
                + " ORDER BY time DESC LIMIT 9&params={\"p0\":\"O'Neil\"}");
    assertThat(List.of(rows.time(0), rows.time(1))).containsExactly(20L, 10L);
    assertThat(rows.column(0).getDouble(0)).isEqualTo(0.25);
    assertThat(rows.column(0).isNull(1)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"3, false, false", "2, false, true", "3, true, true"})
  void aPageHasMoreIfItIsFullOrTheServerCutIt(int limit, boolean partial, boolean more) {
    reply("[\"level\",\"float\"]", false);
    reply("", false);
    reply("[1,1],[2,2]", partial);

    assertThat(open(Map.of()).fetch(0, 9, List.of("level"), Order.ASCENDING, limit).more())
        .isEqualTo(more);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | {"results":[{"error":"database not found"}]} | Cannot use the store old: database not found
          401 | {"error":"sesame is wrong"} | Cannot use the store old: *** is wrong
          200 | <html> | Cannot use the store old: its answer (HTTP 200) is not InfluxDB's
          200 | {"results":[{"series":[ | Cannot use the store old: its answer (HTTP 200) is not InfluxDB's
          503 | busy | Cannot reach the store old: HTTP 503
          """)
  void aBadReplyIsAnErrorAndNotAnEmptyTable(int status, String body, String message) {
    replies.add(new Reply(status, body));

    assertThatThrownBy(() -> open(Map.of()))
        .isInstanceOf(CisternException.class)
        .hasMessage(message);
  }

  private void reply(String rows, boolean partial) {
    String series = "{\"values\":[" + rows + "],\"partial\":" + partial + "}";
    replies.add(new Reply(200, "{\"results\":[{\"series\":[" + series + "]}]}"));
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(URLDecoder.decode(exchange.getRequestURI().toString(), UTF_8));
      Reply reply = replies.remove();
      exchange.sendResponseHeaders(reply.status(), 0);
      exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
    }
  }

  private String url() {
    return "http://127.0.0.1:" + http.getAddress().getPort() + "/water";
  }

  private static Optional<RemoteDatabase> connect(String url) {
    Settings settings =
        new Settings(Map.of("cistern.store.old.url", url, "cistern.store.old.password", "sesame"));
    return new InfluxDriver().connect(new ServerSettings("old", settings));
  }

  private RemoteDatabase.RemoteTable open(Map<String, String> where) {
    return connect(url())
        .orElseThrow()
        .open(
            new Source.External("old", "", "6\" pipe", "level", "", "", ZoneOffset.UTC, "", where));
  }
}
