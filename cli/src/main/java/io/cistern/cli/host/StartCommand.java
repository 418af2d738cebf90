package io.cistern.cli.host;

import io.cistern.CisternException;
import io.cistern.backup.Backup;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.cli.warm.WarmProcess;
import io.cistern.container.Store;
import io.cistern.hbase.BackgroundPacker;
import io.cistern.hbase.folder.Attachment;
import io.cistern.hbase.folder.DataFolder;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "start",
    description = "Keep the embedded store and a warm process running, so commands are quick.")
public final class StartCommand extends CisternCommand {
  @Option(
      names = "--foreground",
      description = "Stays in this process until it is stopped, as a service manager expects.")
  boolean foreground;

  @Override
  protected ExitStatus run() throws IOException, InterruptedException {
    if (location().dataFolder().isEmpty()) {
      return startForCluster();
    }
    DataFolder folder = location().dataFolder().orElseThrow();
    if (foreground) {
      return reside(folder);
    }
    boolean running = folder.host().filter(BackgroundHost::stays).isPresent();
    if (!running) {
      BackgroundHost.start(folder, invocation().properties());
    }
    store();
    DataFolder.Host host =
        folder
            .host()
            .orElseThrow(
                () -> new CisternException("Cannot start the store: it was stopped again"));
    say(
        "The store in %s is running%s, as process %d.%s"
            .formatted(
                folder.path(),
                running ? " already" : "",
                host.endpoint().pid(),
                host.successor().isPresent()
                    ? " Process " + host.successor().getAsLong() + " takes over when that ends."
                    : ""));
    return ExitStatus.DONE;
  }

  /** The cluster runs by itself, so all that can be started is a warm process. */
  private ExitStatus startForCluster() throws IOException, InterruptedException {
    if (foreground) {
      throw wrongCall("Cannot start a cluster: --foreground is for an embedded store");
    }
    Configuration site = location().properties();
    if (Stream.of("hadoop", "hbase")
        .map(name -> site.getTrimmed(name + ".security.authentication"))
        .anyMatch("kerberos"::equalsIgnoreCase)) {
      throw new CisternException(
          "Cannot keep a warm process under Kerberos: it would outlive your ticket");
    }
    store();
    if (!WarmProcess.startForCluster(typedArguments())) {
      throw new CisternException(
          "Cannot start a warm process: it needs Linux, CISTERN_WARM not off, and fewer than two others");
    }
    say(
        "Commands for this cluster, from this folder, now run in a warm process, until stop or 15 idle minutes.");
    return ExitStatus.DONE;
  }

  private void deleteAbandonedSnapshots(Store store) {
    try {
      Backup.deleteAbandonedSnapshots(store);
    } catch (CisternException e) {
      say(e.getMessage() + ".");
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
      deleteAbandonedSnapshots(store);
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
