package io.cistern.server;

import static io.cistern.server.Client.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Settings;
import io.cistern.container.Store;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.store.StorageStore;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Sensors on bad links, and readers that dawdle. */
@Timeout(120)
class SlowClientsTest {
  private static final String LINE = "w,sensor=m1 liters=1 1\n";
  private static final String TWO_SECONDS = "2";

  private final List<Socket> sockets = new ArrayList<>();
  private Store store;
  private Server server;
  private Client client;

  @AfterEach
  void stop() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    server.close();
  }

  @Test
  void moreSlowWritersThanPlacesShutNobodyOutAndAreStoredInTheEnd() throws IOException {
    serve(Map.of());
    for (int n = 100; n < 360; n++) {
      send(beginWrite(LINE.length() + 2), "w,sensor=m" + n);
    }

    assertThat(client.post("/write", LINE).statusCode()).isEqualTo(204);

    for (Socket slow : sockets) {
      send(slow, " liters=1 1\n");
      assertThat(status(slow)).isEqualTo(204);
    }
    assertThat(store.containers().list("READING_").toList()).hasSize(261);
  }

  @Test
  void aBodyThatNeverPausesForLongStillMeetsTheLimitOfTime() throws Exception {
    serve(Map.of("cistern.http.max.seconds", TWO_SECONDS));
    Socket slow = beginWrite(1_000_000);
    while (slow.getInputStream().available() == 0) {
      send(slow, LINE);
      Thread.sleep(100);
    }

    assertThat(status(slow)).isEqualTo(503);
    assertThat(new String(slow.getInputStream().readAllBytes(), UTF_8)).contains("more than 2 s");
    assertThat(store.containers().list("").toList()).isEmpty();
  }

  @Test
  void aSlowBodyGivesUpItsMemoryWhenThatRunsShort() throws IOException {
    serve(
        Map.of(
            "cistern.http.max.unpacked.bytes", "10000", "cistern.http.max.memory.bytes", "10000"));
    Socket slow = beginWrite(9_999);
    send(slow, LINE.repeat(400));

    assertThat(status(slow)).isEqualTo(503);
    assertThat(new String(slow.getInputStream().readNBytes(600), UTF_8)).contains("so slow a body");
    assertThat(client.post("/write", LINE.repeat(400)).statusCode()).isEqualTo(204);
  }

  @Test
  void nothingOfABodyThatBreaksOffIsStored() throws IOException {
    serve(Map.of());
    Socket broken = beginWrite(1000);
    send(broken, "w,sensor=m1 liters=12");
    broken.shutdownOutput();

    assertThat(new String(broken.getInputStream().readAllBytes(), UTF_8)).doesNotContain(" 204 ");
    assertThat(store.containers().list("").toList()).isEmpty();
  }

  @Test
  void aSlowReaderTakesNoMemoryFromWritersAndLosesItsPlaceInTime() throws Exception {
    int memory = 17_000_000;
    serve(
        Map.of(
            "cistern.http.max.seconds",
            "5",
            "cistern.http.max.requests",
            "1",
            "cistern.http.max.unpacked.bytes",
            "" + memory,
            "cistern.http.max.memory.bytes",
            "" + memory));
    String text = "w,sensor=m2 note=\"" + "x".repeat(1_000_000) + "\" ";
    client.store("/write", text + 1);
    String query = "SELECT+" + "note,".repeat(16) + "1+FROM+READING_m2";
    Socket slow = begin("GET /api/query?q=" + query, 0);
    assertThat(status(slow)).isEqualTo(200);

    client.store("/write", text + 2);

    long taken = 0;
    while (client.get("/api/accounts").statusCode() != 200) {
      taken += slow.getInputStream().readNBytes(4096).length;
      Thread.sleep(100);
    }
    assertThat(taken + slow.getInputStream().readAllBytes().length).isLessThan(16_000_000);
  }

  @Test
  void workThatOutlastsTheLimitOfTimeIsStopped() {
    serve(Map.of("cistern.http.max.seconds", TWO_SECONDS));
    client.store("/write", LINE + "w,sensor=m1 liters=2 9000000000000000000\n");
    String endless =
        "SELECT TIME_SAMPLING(liters, TO_TIMESTAMP_MS(1), TO_TIMESTAMP_MS(9000000000000), 1,"
            + " MILLISECOND) FROM READING_m1 ORDER BY liters LIMIT 1";

    assertFails(client.post("/api/query", endless), 503, "more than 2 s");
  }

  private void serve(Map<String, String> settings) {
    store = new StorageStore(new MemoryStorage(), new Settings(settings));
    server = Client.serve(store);
    client = Client.of(server);
  }

  private Socket beginWrite(int length) throws IOException {
    return begin("POST /write", length);
  }

  private Socket begin(String call, int length) throws IOException {
    Socket socket = new Socket();
    sockets.add(socket);
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout(60_000);
    socket.connect(new InetSocketAddress(server.uri().getHost(), server.uri().getPort()));
    send(
        socket,
        "%s HTTP/1.1\r\nHost: test\r\nAuthorization: Token %s\r\nContent-Length: %d\r\n\r\n"
            .formatted(call, Client.TOKEN, length));
    return socket;
  }

  private static void send(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }

  private static int status(Socket socket) throws IOException {
    String start = new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
    return Integer.parseInt(start.substring("HTTP/1.1 ".length()));
  }
}
