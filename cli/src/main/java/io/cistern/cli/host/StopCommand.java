package io.cistern.cli.host;

import io.cistern.CisternException;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.hbase.folder.DataFolder;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(name = "stop", description = "Stop what 'start' keeps running.")
public final class StopCommand extends CisternCommand {
  private static final Duration TIMEOUT = Duration.ofMinutes(3);
  private static final Duration POLL = Duration.ofMillis(25);

  @Override
  protected ExitStatus run() throws InterruptedException {
    if (location().dataFolder().isEmpty()) {
      // Like every command, this one has called the warm process first, and for stop that ends it.
      say("The cluster runs on. This folder's warm process for it has ended, if one was idle.");
      return ExitStatus.DONE;
    }
    DataFolder folder = location().dataFolder().orElseThrow();
    Optional<DataFolder.Host> host = folder.host();
    if (host.isEmpty()) {
      say("The store in " + folder.path() + " is not running.");
      return ExitStatus.DONE;
    }
    long pid = host.get().endpoint().pid();
    String cannot = "Cannot stop the store in " + folder.path() + ": process " + pid;
    if (!host.get().resident()) {
      host.get()
          .successor()
          .ifPresent(id -> ProcessHandle.of(id).ifPresent(ProcessHandle::destroy));
      throw new CisternException(cannot + " has it open, and stops it when it ends");
    }
    if (!ProcessHandle.of(pid).map(ProcessHandle::destroy).orElse(false)) {
      throw new CisternException(cannot + " belongs to another user or container");
    }
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (folder.host().equals(host)) {
      if (System.nanoTime() - deadline > 0) {
        throw new CisternException(cannot + " does not end. Killing it loses nothing");
      }
      Thread.sleep(POLL.toMillis());
    }
    say("The store in " + folder.path() + " has stopped.");
    return ExitStatus.DONE;
  }
}
