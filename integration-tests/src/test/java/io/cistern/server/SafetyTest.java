package io.cistern.server;

import static io.cistern.server.Client.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.OutcomeUnknownException;
import io.cistern.Settings;
import io.cistern.container.Store;
import io.cistern.internal.series.SeriesTable;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.store.MemoryStores;
import io.cistern.server.http.AccessTokens;
import io.cistern.server.http.Route;
import io.cistern.testing.Cli;
import io.cistern.town.Town;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Tokens, limits, and a store that fails. */
class SafetyTest {
  private static final String LINE = "w,sensor=m1 liters=1 1\n";

  private static volatile Runnable beforeWrite = () -> {};
  private static Store store;
  private static Server server;
  private static Client client;

  @BeforeAll
  static void start() {
    Store real =
        MemoryStores.on(
            new ForwardingStorage(new MemoryStorage()) {
              @Override
              public void write(String table, List<RowChange> changes) {
                if (table.equals(SeriesTable.NAME)) {
                  beforeWrite.run();
                }
                super.write(table, changes);
              }
            });
    Settings small =
        new Settings(
            Map.of(
                "cistern.http.max.body.bytes", "2000",
                "cistern.http.max.unpacked.bytes", "8000",
                "cistern.http.max.memory.bytes", "12000",
                "cistern.http.max.requests", "4"));
    store =
        Reflection.newProxy(
            Store.class,
            (proxy, method, arguments) -> {
              if (method.getName().equals("checkHealth")) {
                beforeWrite.run();
              }
              try {
                return method.getName().equals("settings") ? small : method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
              }
            });
    server = Client.serve(store);
    client = Client.of(server);
  }

  @AfterEach
  void heal() {
    beforeWrite = () -> {};
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void everyRouteButAKnownFewRefusesStrangersAndTheIngestToken() {
    Set<String> open = Set.of("/health", "/ping", "/openapi.yaml");
    Set<String> forSensors = Set.of("/write", "/api/v2/write", "/query", "/metrics");
    for (Route route : Client.routes(store)) {
      String path = route.path().replaceAll("\\{\\w+}", "x");
      if (open.contains(path)) {
        continue;
      }
      for (String wrong : List.of("", "Token ", "Token wrong", "Basic !", "Bearer :")) {
        assertFails(client.as(wrong).send(route.method(), path, new byte[0]), 401, "token");
      }
      if (!forSensors.contains(path)) {
        Client sensor = client.as("Token " + Client.INGEST_TOKEN);
        assertFails(sensor.send(route.method(), path, new byte[0]), 403, "ingest token");
      }
    }
  }

  @Test
  void aTokenInTheAddressOnlyWritesAndACookieDoesNothing() {
    Client stranger = client.as("");

    assertThat(stranger.post("/write?u=any&p=" + Client.INGEST_TOKEN, LINE).statusCode())
        .isEqualTo(204);
    assertFails(stranger.get("/api/accounts?p=" + Client.TOKEN), 401, "token");
    assertFails(
        stranger.send("GET", "/api/accounts", new byte[0], "Cookie", "token=" + Client.TOKEN),
        401,
        "token");
  }

  @Test
  void aSessionWorksUntilItIsClosedAndCannotRenewItself() {
    HttpResponse<String> opened = client.post("/api/session", "");
    Client session = client.as("Bearer " + Client.parse(opened.body()).get("key").asText());

    assertThat(opened.headers().map())
        .doesNotContainKeys("set-cookie", "access-control-allow-origin");
    assertThat(session.json("/api/accounts")).isEmpty();
    assertFails(session.post("/api/session", ""), 403, "log in");
    assertThat(session.send("DELETE", "/api/session", new byte[0]).statusCode()).isEqualTo(204);
    assertFails(session.get("/api/accounts"), 401, "token");
  }

  @Test
  void theConsoleServesOnlyItsOwnFilesAndForbidsOtherScripts() {
    assertThat(client.as("").get("/").headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("script-src 'self';", "frame-ancestors 'none'");
    assertFails(client.get("/console/..%2Fapi%2Fopenapi.yaml"), 404, "file");
  }

  @Test
  void bodiesAndResultsPastTheirLimitsGet413() throws Exception {
    byte[] large = LINE.repeat(100).getBytes(UTF_8);
    HttpRequest chunked =
        client
            .request("/write")
            .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)))
            .build();
    byte[] swelling = Client.gzip(LINE.repeat(1000).getBytes(UTF_8));
    store.write(List.of(Town.write(1, Town.of(2, 5, 96).readings(1))));

    assertFails(client.send("POST", "/write", large), 413, "2,000 bytes");
    assertFails(
        Client.HTTP.send(chunked, HttpResponse.BodyHandlers.ofString()), 413, "2,000 bytes");
    assertFails(
        client.send("POST", "/write", swelling, "Content-Encoding", "gzip"), 413, "8,000 bytes");
    assertFails(client.post("/api/query", "SELECT * FROM READING_m2"), 413, "8,000 bytes");
    assertFails(client.get("/api/containers?limit=100001"), 413, "100,000 records");
    assertThat(client.post("/write", LINE).statusCode()).isEqualTo(204);
  }

  @Test
  @Timeout(120)
  void writesPastTheLimitGet503WhileReadersAreStillServed() throws Exception {
    assertOneIsTurnedAway(5, LINE.getBytes(UTF_8), "identity", "4 requests");
  }

  @Test
  @Timeout(120)
  void bodiesThatTogetherOverfillMemoryGet503() throws Exception {
    assertOneIsTurnedAway(2, Client.gzip(LINE.repeat(300).getBytes(UTF_8)), "gzip", "memory");
  }

  private static void assertOneIsTurnedAway(int writers, byte[] body, String encoding, String why)
      throws Exception {
    CountDownLatch disk = new CountDownLatch(1);
    beforeWrite = () -> Uninterruptibles.awaitUninterruptibly(disk);
    ExecutorService pool = Executors.newCachedThreadPool();
    // A server of its own: the shared one may still be giving back the place of an earlier request.
    try (Server fresh = Client.serve(store)) {
      Client caller = Client.of(fresh);
      CompletionService<HttpResponse<String>> answers = new ExecutorCompletionService<>(pool);
      for (int i = 0; i < writers; i++) {
        answers.submit(() -> caller.send("POST", "/write", body, "Content-Encoding", encoding));
      }
      HttpResponse<String> first = answers.take().get();
      assertFails(first, 503, why);
      assertThat(first.headers().firstValue("Retry-After")).isPresent();
      assertThat(caller.json("/api/accounts")).isEmpty();
      disk.countDown();
      for (int i = 1; i < writers; i++) {
        assertThat(answers.take().get().statusCode()).isEqualTo(204);
      }
    } finally {
      disk.countDown();
      pool.shutdown();
    }
  }

  @Test
  void aWriteWhoseOutcomeIsUnknownGets503() {
    beforeWrite =
        () -> {
          throw new OutcomeUnknownException("Cannot reach region-server-7", new IOException());
        };

    assertFails(client.post("/write", LINE), 503, "region-server-7");
    assertFails(client.get("/health"), 503, "Cannot reach the store");
  }

  @Test
  @Timeout(120)
  void healthAnswersWhileTheStoreDoesNot() throws InterruptedException {
    CountDownLatch recovered = new CountDownLatch(1);
    beforeWrite = () -> Uninterruptibles.awaitUninterruptibly(recovered);
    try {
      assertFails(client.get("/health"), 503, "Cannot reach the store");
    } finally {
      recovered.countDown();
    }
    while (client.get("/health").statusCode() != 200) {
      Thread.sleep(10);
    }
  }

  @Test
  void plainHttpBeyondLoopbackIsRefusedBeforeAnythingOpens() {
    assertThat(Cli.with().run("serve", "--host", "0.0.0.0").expect(2).err())
        .contains("--tls-keystore", "--behind-proxy");
    Listener proxied = new Listener(InetAddress.getLoopbackAddress(), 0, Optional.empty(), true);
    assertThatThrownBy(
            () -> Client.serve(store, proxied, new AccessTokens("short", Optional.empty())))
        .hasMessageContaining("16 characters");
    assertThatThrownBy(() -> new AccessTokens("same", Optional.of("same")))
        .hasMessageContaining("ingest");
  }

  @Test
  void aPortInUseIsNamed() {
    Listener taken = Listener.onLoopback(server.uri().getPort());

    assertThatThrownBy(() -> Client.serve(store, taken, Client.tokens()))
        .hasMessageContaining("port " + taken.port());
  }

  @Test
  void aKeystoreTurnsOnTls(@TempDir Path folder) throws Exception {
    Path file = Client.newKeystore(folder);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance(file.toFile(), "secret".toCharArray()));
    SSLContext trusting = SSLContext.getInstance("TLS");
    trusting.init(null, trust.getTrustManagers(), null);
    Optional<SSLContext> tls = Optional.of(Listener.loadKeystore(file, "secret".toCharArray()));
    Listener listener = new Listener(InetAddress.getLoopbackAddress(), 0, tls, false);

    try (Server secure = Client.serve(store, listener, Client.tokens())) {
      HttpResponse<String> answer =
          HttpClient.newBuilder()
              .sslContext(trusting)
              .build()
              .send(
                  Client.of(secure).request("/health").build(),
                  HttpResponse.BodyHandlers.ofString());
      assertThat(answer.sslSession()).isPresent();
      assertThat(answer.body()).contains("pass");
    }
    assertThatThrownBy(() -> Listener.loadKeystore(file, "wrong".toCharArray()))
        .hasMessageContaining("password");
  }
}
