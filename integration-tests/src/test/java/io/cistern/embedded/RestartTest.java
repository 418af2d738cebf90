package io.cistern.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.CisternException;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.container.TimeSeries;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.hbase.folder.Endpoint;
import io.cistern.job.StoreJob;
import io.cistern.testing.EmbeddedStore;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Stores stop and start under clients that stay. */
@Tag("slow")
@Timeout(600)
class RestartTest {
  record Reading(@RowKey Instant time, double liters) {}

  private static final Reading FIRST = new Reading(Instant.EPOCH, 1);
  private static final Reading SECOND = new Reading(Instant.ofEpochSecond(60), 2);

  @TempDir Path folder;

  @Test
  void aClientCarriesOnWithItsOwnStoreAndNeverWritesToACopy() throws Exception {
    try (EmbeddedStore original = new EmbeddedStore(folder.resolve("a")).start();
        EmbeddedStore copy = new EmbeddedStore(folder.resolve("b"));
        Store client = original.impatient().open();
        StoreJob job = StoreJob.create(client, "running")) {
      TimeSeries<Reading> series = client.putTimeSeries("READING_a", Reading.class);
      series.put(FIRST);
      Path part = Files.createFile(Path.of(job.scratch().getParent().toUri()).resolve("part"));
      Path leftOver = Files.createDirectories(original.data().resolve(".run/tmp/99999999/job-1"));
      Endpoint ports = original.endpoint();
      original.kill();
      Outcome.of(new ProcessBuilder("cp", "-a", original.data() + "", copy.data() + "")).ok();

      // A store takes its former ports only if it finds its own key file, which a copy does not.
      Object inode = Files.getAttribute(copy.data().resolve(".run/lock"), "unix:ino");
      Files.createFile(copy.data().resolve(".run/key-" + inode));
      assertThat(copy.start().endpoint().regionServerPort()).isEqualTo(ports.regionServerPort());
      assertRefused(series, copy);
      copy.kill();

      original.start();
      series.put(SECOND);
      assertThat(series.get(SECOND.time())).contains(SECOND);
      assertThat(part).as("a file of a job that is running").exists();
      assertThat(leftOver).as("the folder of a process that has ended").doesNotExist();
      original.kill();

      Files.move(original.data(), folder.resolve("old"));
      Files.move(copy.data(), original.data());
      assertRefused(series, original.start());
    }
  }

  private static void assertRefused(TimeSeries<Reading> series, EmbeddedStore other) {
    assertThatThrownBy(() -> series.put(SECOND))
        .isInstanceOf(CisternException.class)
        .hasMessageContaining("unavailable");
    try (Store store = other.open()) {
      TimeSeries<Reading> there = store.timeSeries("READING_a", Reading.class);
      assertThat(there.get(FIRST.time())).contains(FIRST);
      assertThat(there.get(SECOND.time())).isEmpty();
    }
  }

  @Test
  void startTakesOverFromACommandThatHasTheStoreOpen() throws Exception {
    try (EmbeddedStore store = new EmbeddedStore(folder.resolve("store"))) {
      Process command = hostingCommand(store);
      try {
        assertThat(Outcome.of(store.cli().process("start")).ok().err())
            .contains("as process " + command.pid(), "takes over when that ends");
        assertThat(store.cli().run("start").ok().err()).contains("running already");
        store.cli().run("containers").ok();
        command.getOutputStream().close();
        assertThat(command.waitFor()).isZero();
      } finally {
        command.destroyForcibly();
      }
      assertThat(new DataFolder(store.data()).host().orElseThrow().resident()).isTrue();
      assertThat(store.cli().withInput("get \"k\"\n").run("shell").ok().out()).contains("\"v\"");
      store.stop();
    }
  }

  private Process hostingCommand(EmbeddedStore store) throws IOException, InterruptedException {
    Process command =
        store.cli().process("shell").redirectError(folder.resolve("messages").toFile()).start();
    command.getOutputStream().write("put \"k\" \"v\"\n".getBytes(UTF_8));
    command.getOutputStream().flush();
    while (command.isAlive() && new DataFolder(store.data()).host().isEmpty()) {
      Thread.sleep(50);
    }
    return command;
  }
}
