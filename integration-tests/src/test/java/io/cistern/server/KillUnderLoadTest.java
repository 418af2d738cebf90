package io.cistern.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.cistern.testing.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code cistern serve} in a process of its own, on an embedded store, and {@code kill -9}. */
@Tag("slow")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class KillUnderLoadTest {
  private static final int WRITERS = 64;
  private static final int READERS = 4;
  private static final int KILLS = 2;
  private static final int REQUESTS_PER_LIFE = 3000;
  private static final int POINTS_PER_REQUEST = 5;

  @TempDir Path folder;
  private final List<Process> processes = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** For each writer, how many points have had their 204. Point n has the time and value n. */
  private final AtomicIntegerArray acknowledged = new AtomicIntegerArray(WRITERS);

  @AfterEach
  void endProcesses() throws InterruptedException {
    threads.shutdownNow();
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  void nothingThatWasAcknowledgedIsLost() throws Exception {
    for (int life = 0; life < KILLS; life++) {
      Client client = serve();
      Process server = processes.get(life);
      CountDownLatch enough = new CountDownLatch(REQUESTS_PER_LIFE);
      AtomicBoolean killed = new AtomicBoolean();
      List<Future<?>> work = new ArrayList<>();
      for (int i = 0; i < WRITERS + READERS; i++) {
        int writer = i;
        Runnable step =
            i < WRITERS
                ? () -> write(client, writer, enough)
                : () -> verify(client, (int) (enough.getCount() % WRITERS));
        work.add(threads.submit(() -> repeat(step, killed)));
      }
      boolean loaded = enough.await(3, TimeUnit.MINUTES);
      killed.set(true);
      server.destroyForcibly().waitFor();
      for (Future<?> each : work) {
        each.get();
      }
      assertThat(loaded).isTrue();
    }

    Client client = serve();
    IntStream.range(0, WRITERS).forEach(writer -> verify(client, writer));
    assertThat(IntStream.range(0, WRITERS).map(acknowledged::get).sum())
        .isGreaterThanOrEqualTo(KILLS * REQUESTS_PER_LIFE * POINTS_PER_REQUEST);
  }

  @Test
  void whenHBaseDiesWritesGet503() throws Exception {
    launch("is running", "start", "--foreground");
    Client client = serve();
    client.store("/write", "water,sensor=m1 liters=1");
    processes.get(0).destroyForcibly().waitFor();

    assertThat(client.post("/write", "water,sensor=m1 liters=2").statusCode()).isEqualTo(503);
    assertThat(client.get("/health").statusCode()).isEqualTo(503);
  }

  private static void repeat(Runnable step, AtomicBoolean killed) {
    try {
      while (true) {
        step.run();
      }
    } catch (UncheckedIOException e) {
      assertThat(killed).as("%s before the kill", e).isTrue();
    }
  }

  private void write(Client client, int writer, CountDownLatch requests) {
    int first = acknowledged.get(writer);
    client.store(
        "/write?precision=m",
        IntStream.range(first, first + POINTS_PER_REQUEST)
            .mapToObj(n -> "water,sensor=w" + writer + " liters=" + n + " " + n)
            .collect(Collectors.joining("\n")));
    acknowledged.addAndGet(writer, POINTS_PER_REQUEST);
    requests.countDown();
  }

  private void verify(Client client, int writer) {
    int expected = acknowledged.get(writer);
    if (expected == 0) {
      client.text("/health");
      return;
    }
    JsonNode points = client.json("/api/containers/READING_w" + writer + "/datapoints");
    assertThat(Lists.transform(points.findValues("value"), JsonNode::asInt))
        .startsWith(IntStream.range(0, expected).boxed().toArray(Integer[]::new));
  }

  private Client serve() throws IOException {
    String line = launch("Serving on ", "serve", "--port", "0");
    return new Client(URI.create(line.substring(line.indexOf("http"))), "Token " + Client.TOKEN);
  }

  /** Starts a command, and returns its first message that holds the text. */
  private String launch(String text, Object... arguments) throws IOException {
    ProcessBuilder command = Cli.with("--data", folder.toString()).process(arguments);
    command.environment().put("CISTERN_TOKEN", Client.TOKEN);
    Process process = command.redirectErrorStream(true).start();
    processes.add(process);
    return process
        .inputReader()
        .lines()
        .filter(line -> line.contains(text))
        .findFirst()
        .orElseThrow();
  }
}
