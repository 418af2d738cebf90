package io.cistern.cli.host;

import io.cistern.CisternException;
import io.cistern.cli.CisternCommand;
import io.cistern.cli.ExitStatus;
import io.cistern.container.Store;
import io.cistern.hbase.BackgroundPacker;
import io.cistern.hbase.folder.Attachment;
import io.cistern.hbase.folder.DataFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "start", description = "Keep the embedded store running, so commands are quick.")
final class StartCommand extends CisternCommand {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration OTHER_HOST_TIMEOUT = Duration.ofMinutes(1);

  @Option(
      names = "--foreground",
      description = "Stays in this process until it is stopped, as a service manager expects.")
  boolean foreground;

  @Override
  protected ExitStatus run() throws IOException, InterruptedException {
    DataFolder folder =
        location()
            .dataFolder()
            .orElseThrow(() -> wrongCall("Cannot start a cluster: this is for an embedded store"));
    if (foreground) {
      return reside(folder);
    }
    boolean running = awaitNoCommand(folder);
    if (!running) {
      BackgroundHost.start(folder, invocation().properties());
    }
    store();
    long pid = folder.host().map(host -> host.endpoint().pid()).orElse(0L);
    say(
        "The store in %s is running%s, as process %d."
            .formatted(folder.path(), running ? " already" : "", pid));
    return ExitStatus.DONE;
  }

  /** Waits while some command hosts the store, and returns whether it was started already. */
  private boolean awaitNoCommand(DataFolder folder) throws InterruptedException {
    long deadline = System.nanoTime() + OTHER_HOST_TIMEOUT.toNanos();
    for (boolean first = true; ; first = false) {
      Optional<DataFolder.Host> host = folder.host();
      if (host.isEmpty() || host.get().resident()) {
        return host.isPresent();
      }
      String other = "process " + host.get().endpoint().pid() + ", which has the store open";
      if (first) {
        say("Waiting for " + other + ", to end.");
      } else if (System.nanoTime() - deadline > 0) {
        throw new CisternException("Cannot start the store: end " + other + ", first");
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  private ExitStatus reside(DataFolder folder) throws InterruptedException {
    AtomicBoolean told = new AtomicBoolean();
    try (Attachment attachment = folder.reside(location().properties(), this::say);
        Store store = location().open();
        BackgroundPacker packer = BackgroundPacker.start(store)) {
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    told.set(true);
                    packer.close();
                    store.close();
                    attachment.close();
                  }));
      say("The store in " + folder.path() + " is running.");
      while (attachment.isHosting()) {
        Thread.sleep(Duration.ofSeconds(1).toMillis());
      }
      if (!told.get()) {
        throw new CisternException(
            "Cannot keep the store in " + folder.path() + " running: HBase gave up; see its log");
      }
    }
    return ExitStatus.DONE;
  }
}
