package io.cistern.cli.host;

import io.cistern.CisternException;
import io.cistern.cli.frame.DetachedJvm;
import io.cistern.cli.frame.SettingVariables;
import io.cistern.hbase.folder.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Starts {@code cistern start --foreground} as a process that outlives this one. */
final class BackgroundHost {
  private static final Duration POLL = Duration.ofMillis(25);

  /** How long to wait for a command that hosts the store, before leaving that to the successor. */
  private static final Duration HANDOVER = Duration.ofSeconds(5);

  private BackgroundHost() {}

  /** Returns whether the store goes on running until it is stopped. */
  static boolean stays(DataFolder.Host host) {
    return host.resident() || host.successor().isPresent();
  }

  /** Returns once the store serves requests, and will go on doing so. */
  static void start(DataFolder folder, Map<String, String> properties)
      throws IOException, InterruptedException {
    folder.create();
    Path messages = folder.run().resolve("messages");
    ProcessBuilder builder =
        DetachedJvm.of(
                List.of("-Dcistern.log.file=" + folder.path().resolve("hbase.log")),
                List.of("start", "--foreground", "--data=" + folder.path()))
            .redirectOutput(messages.toFile());
    SettingVariables.write(properties, builder.environment());
    Process host = builder.start();
    long handover = System.nanoTime() + HANDOVER.toNanos();
    while (true) {
      boolean ended = host.waitFor(POLL.toMillis(), TimeUnit.MILLISECONDS);
      boolean patient = !ended && System.nanoTime() - handover < 0;
      if (folder
          .host()
          .filter(patient ? DataFolder.Host::resident : BackgroundHost::stays)
          .isPresent()) {
        return;
      } else if (ended) {
        String said = Files.readString(messages).strip();
        throw new CisternException(
            said.isEmpty() ? "Cannot start the store: its process was ended" : said);
      }
    }
  }
}
