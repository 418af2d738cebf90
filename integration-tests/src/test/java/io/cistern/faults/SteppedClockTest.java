package io.cistern.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.cistern.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An embedded store runs an hour fast under {@code datefudge}, and then with the right time. */
@Tag("slow")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class SteppedClockTest {
  private static final String DATEFUDGE = "/usr/bin/datefudge";

  @TempDir Path folder;

  @Test
  void aCorrectionWinsAndSurvivesAKill() throws Exception {
    assumeTrue(
        Files.isExecutable(Path.of(DATEFUDGE)) || Boolean.getBoolean("cistern.requireTools"),
        "datefudge is not installed");
    Path data = folder.resolve("data");
    Path messages = folder.resolve("messages");
    Cli cli = Cli.with("--data=" + data);
    ProcessBuilder start = cli.process("start", "--foreground");
    start.command().addAll(0, List.of(DATEFUDGE, "+1 hour"));
    Process fast = start.redirectErrorStream(true).redirectOutput(messages.toFile()).start();
    try {
      while (!Files.readString(messages).contains("is running")) {
        assertThat(fast.waitFor(50, TimeUnit.MILLISECONDS)).isFalse();
      }
      cli.run("import", reading(999)).ok();
    } finally {
      fast.descendants().forEach(ProcessHandle::destroyForcibly);
      fast.destroyForcibly().onExit().join();
    }
    // Without it the next start takes other ports, so HBase must record that its regions moved.
    Files.delete(data.resolve(".run/endpoint"));

    try (Host host = new Host(data, messages)) {
      cli.run("import", reading(5)).ok();
      host.kill();
      host.start();

      assertThat(cli.run("export", "READING_m", "--format", "csv").ok().csv())
          .extracting(row -> row.get("liters"))
          .containsExactly("5.0");
    }
  }

  private Path reading(int liters) throws IOException {
    return Files.writeString(
        folder.resolve("m.csv"),
        "sensor,timestamp,liters\nm,2026-03-01T00:00:00Z," + liters + "\n");
  }
}
