package io.cistern.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.hbase.Cistern;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every host here is a process of its own, as it is for users. */
@Timeout(300)
class EmbeddedStoreTest {
  record Reading(@RowKey Instant time, double liters) {}

  private Path data;
  private Cli cli;

  @BeforeEach
  void chooseFolder(@TempDir Path folder) {
    data = folder.resolve("my store, 100%");
    cli = Cli.with("--data", data.toString());
  }

  @AfterEach
  void killHost() throws InterruptedException {
    DataFolder folder = new DataFolder(data);
    folder
        .host()
        .flatMap(host -> ProcessHandle.of(host.endpoint().pid()))
        .filter(host -> !host.equals(ProcessHandle.current()))
        .ifPresent(ProcessHandle::destroyForcibly);
    while (folder.host().isPresent()) {
      Thread.sleep(20);
    }
  }

  @Test
  void aStartedStoreKeepsItsWritesAcrossAKill() throws Exception {
    assertThat(Outcome.of(cli.process("start")).ok().err()).hasLineCount(1).contains("is running,");
    assertThat(cli.run("start").ok().err()).contains("running already");
    try (Store guest = Cistern.builder().data(data).open()) {
      TimeSeries<Reading> series = guest.putTimeSeries("READING_a", Reading.class);
      series.put(new Reading(Instant.EPOCH, 1.5));

      killHost();
      assertThat(cli.run("status", "--brief").ok().out()).contains("stopped");
      Outcome.of(cli.process("start")).ok();

      try (Store fresh = Cistern.builder().data(data).open()) {
        assertThat(fresh.timeSeries("READING_a", Reading.class).get(Instant.EPOCH))
            .contains(new Reading(Instant.EPOCH, 1.5));
      }
    }
    assertThat(cli.run("status", "--format", "csv").ok().out())
        .contains("state,running\n", "time series,1\n", "rows to pack,0\n");
    assertThat(cli.run("stop").ok().err()).contains("has stopped");
    assertThat(cli.run("stop").ok().err()).contains("is not running");
  }

  @Test
  void aCommandThatHostsOutlivesThoseThatJoinedIt(@TempDir Path output) throws Exception {
    Path messages = output.resolve("messages");
    Process host = cli.process("shell").redirectError(messages.toFile()).start();
    try {
      host.getOutputStream().write("put \"k\" \"v\"\nget \"k\"\n".getBytes(UTF_8));
      host.getOutputStream().flush();
      while (host.isAlive() && new DataFolder(data).host().isEmpty()) {
        Thread.sleep(50);
      }
      assertThat(host.isAlive()).as(Files.readString(messages)).isTrue();
      try (Store guest = Cistern.builder().data(data).open()) {
        assertThat(cli.run("stop").expect(1).err())
            .contains("process " + host.pid() + " has it open");
        host.getOutputStream().close();
        // Its results end first, or a command further down a pipe would wait for it for ever.
        assertThat(new String(host.getInputStream().readAllBytes(), UTF_8)).isEqualTo("\"v\"\n");
        guest.putTimeSeries("READING_a", Reading.class).put(new Reading(Instant.EPOCH, 1));
        assertThat(host.isAlive()).isTrue();
      }
      assertThat(host.waitFor()).as(Files.readString(messages)).isZero();
    } finally {
      host.destroyForcibly();
    }
  }

  @Test
  @Tag("slow")
  void commandsThatStartAtOnceOnANewFolderAllSucceed() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<Outcome>> commands =
        Stream.of("a", "b", "c").map(name -> threads.submit(() -> importReading(name))).toList();
    threads.shutdown();
    commands.forEach(command -> Futures.getUnchecked(command).ok());
    assertThat(Outcome.of(cli.process("containers")).ok().out())
        .contains("READING_a", "READING_b", "READING_c");
  }

  private Outcome importReading(String sensor) throws IOException, InterruptedException {
    Path file = data.resolveSibling(sensor + ".csv");
    Files.writeString(file, "sensor,time,liters\n" + sensor + ",2016-07-01T00:00:00Z,1\n");
    return Outcome.of(cli.process("import", file));
  }
}
