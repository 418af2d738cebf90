package io.cistern.cli.hbaseshell;

import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import io.cistern.access.Handshake;
import io.cistern.access.ShellSockets;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import io.cistern.hbase.HBaseStorage;
import io.cistern.inspect.SeriesCells;
import io.cistern.table.Input;
import io.cistern.table.TextFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Opens the stock shell as a process of its own, and keeps the store open until it ends. */
@Command(
    name = "hbase-shell",
    description = "Open the stock HBase shell on this store, with Cistern's helpers loaded.")
public final class HBaseShellCommand extends CisternCommand {
  private static final ImmutableList<String> HELPERS =
      ImmutableList.of("cistern.rb", "cistern/tables.rb", "cistern/commands.rb");

  @Parameters(
      arity = "0..1",
      paramLabel = "SCRIPT",
      description = "A file of shell commands to run, up to the first that fails.")
  private @Nullable Path script;

  @Override
  @SuppressWarnings("SystemConsoleNull") // on Java 17 it is null unless both ends are a terminal
  protected ExitStatus run() throws IOException, InterruptedException {
    boolean typed = script == null && console().in() == System.in && System.console() != null;
    String commands =
        script != null
            ? TextFiles.read(Input.of(script))
            : typed
                ? "cistern_help"
                : TextFiles.read(Input.of("stdin", console().in().readAllBytes()));
    Path scratch = Files.createTempDirectory("cistern-hbase-shell");
    try {
      ProcessBuilder shell =
          new StockShell(console(), scratch, this::say)
              .command(scratch + File.pathSeparator + decoderJar());
      HBaseStorage storage = store().unwrap(HBaseStorage.class);
      Configuration all = storage.configuration();
      boolean embedded = storage.dataFolder().isPresent();
      try (OutputStream out = Files.newOutputStream(scratch.resolve("hbase-site.xml"))) {
        (embedded ? embeddedSite(all) : clusterSite(all)).writeXml(out);
      }
      if (embedded) {
        shell.environment().put(ShellSockets.KEY_FILE, all.getRaw(Handshake.KEY_FILE));
      }
      shell.environment().put("CISTERN_SHELL_NAMESPACE", storage.namespace());
      shell.command().addAll(typed ? List.of() : List.of("--noninteractive"));
      shell.command().add(writeStart(scratch, commands).toString());
      return (typed ? converse(shell) : runThrough(shell)) == 0
          ? ExitStatus.DONE
          : ExitStatus.FAILED;
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** Ctrl-C reaches both processes, and is meant for the shell alone. */
  private static int converse(ProcessBuilder shell) throws IOException, InterruptedException {
    Object previous = Signals.register("INT", () -> {});
    try {
      return shell.inheritIO().start().waitFor();
    } finally {
      Signals.unregister("INT", previous);
    }
  }

  private int runThrough(ProcessBuilder shell) throws IOException, InterruptedException {
    Process running = shell.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (InputStream results = running.getInputStream()) {
      running.getOutputStream().close();
      results.transferTo(console().out());
      return running.waitFor();
    } finally {
      running.destroy();
    }
  }

  private static Path writeStart(Path folder, String commands) throws IOException {
    Files.createDirectory(folder.resolve("cistern"));
    for (String helper : HELPERS) {
      Files.write(
          folder.resolve(helper),
          Resources.toByteArray(Resources.getResource(SeriesCells.class, "/" + helper)));
    }
    return Files.writeString(
        folder.resolve("start.rb"), "require 'cistern'; nil\n" + commands + "\n");
  }

  /**
   * Every shell can find a cluster through ZooKeeper; only later ones have the other registries.
   */
  private static Configuration clusterSite(Configuration all) {
    Configuration site = new Configuration(false);
    for (Map.Entry<String, String> property : all) {
      String name = property.getKey();
      String[] sources = all.getPropertySources(name);
      boolean byDefault = sources != null && sources[0].endsWith("-default.xml");
      if (!byDefault && !name.matches("cistern\\..*|hbase.client.registry.impl")) {
        site.set(name, property.getValue());
      }
    }
    return site;
  }

  /** An embedded ZooKeeper admits no other process. Shells since HBase 2.3 can ask the master. */
  private static Configuration embeddedSite(Configuration all) {
    Configuration site = new Configuration(false);
    site.set("hbase.client.registry.impl", "org.apache.hadoop.hbase.client.MasterRegistry");
    site.set("hbase.masters", all.get("hbase.masters"));
    site.set("hbase.rpc.client.impl", "org.apache.hadoop.hbase.ipc.BlockingRpcClient");
    site.set("hadoop.rpc.socket.factory.class.default", ShellSockets.class.getName());
    // An older shell ignores the registry, and must not find some other HBase on the usual port.
    site.set("hbase.zookeeper.quorum", all.get("hbase.zookeeper.quorum"));
    site.set(HConstants.ZOOKEEPER_CLIENT_PORT, all.get(HConstants.ZOOKEEPER_CLIENT_PORT));
    return site;
  }

  private static Path decoderJar() {
    try {
      return Path.of(SeriesCells.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
