package io.cistern.benchmark.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.cistern.internal.text.Json;
import io.cistern.server.http.AccessTokens;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** A server on loopback, in a process of its own, that syncs each write before it answers. */
record Endpoint(String name, Process process, int port, boolean influx) implements AutoCloseable {
  private static final String TOKEN = AccessTokens.generate();
  private static final Duration START = Duration.ofMinutes(2);

  static Endpoint cistern(Path home, Path folder) throws IOException, InterruptedException {
    int port = freePort();
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + home.resolve("conf/jvm.options"),
            "@" + home.resolve("conf/command.options"),
            "-XX:+UseParallelGC",
            "-Xmx2g",
            "-cp",
            System.getProperty("java.class.path"),
            io.cistern.cli.Main.class.getName(),
            "serve",
            "--data=" + folder.resolve("cistern"),
            "--port=" + port);
    command.environment().put("CISTERN_TOKEN", TOKEN);
    return new Endpoint("Cistern", launch(command, folder.resolve("cistern.log")), port, false)
        .ready();
  }

  static Endpoint influx(Path folder) throws IOException, InterruptedException {
    int port = freePort();
    Path config = Files.writeString(folder.resolve("influxdb.conf"), "reporting-enabled = false\n");
    ProcessBuilder command = new ProcessBuilder("influxd", "run", "-config", config.toString());
    command
        .environment()
        .putAll(
            Map.of(
                "INFLUXDB_BIND_ADDRESS",
                "127.0.0.1:" + freePort(),
                "INFLUXDB_HTTP_BIND_ADDRESS",
                "127.0.0.1:" + port,
                "INFLUXDB_HTTP_LOG_ENABLED",
                "false",
                "INFLUXDB_DATA_QUERY_LOG_ENABLED",
                "false",
                "INFLUXDB_MONITOR_STORE_ENABLED",
                "false",
                "INFLUXDB_META_DIR",
                folder.resolve("influx/meta").toString(),
                "INFLUXDB_DATA_DIR",
                folder.resolve("influx/data").toString(),
                "INFLUXDB_DATA_WAL_DIR",
                folder.resolve("influx/wal").toString()));
    return new Endpoint("InfluxDB", launch(command, folder.resolve("influx.log")), port, true)
        .ready();
  }

  void write(byte[] lines) throws IOException {
    call("/write?db=water&precision=s", lines);
  }

  /** Counts the readings of one sensor, or of all. */
  long count(Optional<String> sensor) throws IOException {
    String query =
        influx
            ? "SELECT count(liters) FROM water"
                + sensor.map(id -> " WHERE sensor = '" + id + "'").orElse("")
            : "SELECT COUNT(liters) AS n FROM READING_" + sensor.orElse("*");
    String path = influx ? "/query?db=water&q=" : "/api/query?q=";
    JsonNode answer =
        Json.MAPPER.readTree(
            call(path + URLEncoder.encode(query, StandardCharsets.UTF_8), new byte[0]));
    return influx
        ? answer.at("/results/0/series/0/values/0/1").asLong()
        : answer.findValues("n").stream().mapToLong(JsonNode::asLong).sum();
  }

  private byte[] call(String path, byte[] body) throws IOException {
    HttpURLConnection http =
        (HttpURLConnection) new URL("http", "127.0.0.1", port, path).openConnection();
    http.setRequestProperty("Authorization", "Token " + TOKEN);
    if (body.length > 0) {
      http.setDoOutput(true);
      http.getOutputStream().write(body);
    }
    try (InputStream in = http.getInputStream()) {
      return in.readAllBytes();
    }
  }

  private Endpoint ready() throws IOException, InterruptedException {
    long deadline = System.nanoTime() + START.toNanos();
    while (true) {
      try {
        call("/query", "q=CREATE+DATABASE+water".getBytes(StandardCharsets.UTF_8));
        return this;
      } catch (IOException e) {
        if (!process.isAlive() || System.nanoTime() - deadline > 0) {
          close();
          throw new IOException(name + " did not start", e);
        }
        Thread.sleep(200);
      }
    }
  }

  private static Process launch(ProcessBuilder command, Path log) throws IOException {
    Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    return process;
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
