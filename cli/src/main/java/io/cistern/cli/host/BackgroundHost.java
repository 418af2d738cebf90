package io.cistern.cli.host;

import io.cistern.CisternException;
import io.cistern.cli.Main;
import io.cistern.hbase.folder.DataFolder;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Starts {@code cistern start --foreground} as a process that outlives this one. */
final class BackgroundHost {
  private static final Duration POLL = Duration.ofMillis(25);

  /** The JVM options that a host takes over. The others suit only a short command. */
  private static final Pattern INHERITED =
      Pattern.compile(
          "(?!-Dcistern\\.(terminal|log\\.file)|-XX:(ArchiveClasses|TieredStop)|-agent).*");

  private BackgroundHost() {}

  /** Returns once the store serves requests. */
  static void start(DataFolder folder, Map<String, String> properties)
      throws IOException, InterruptedException {
    folder.create();
    Path messages = folder.run().resolve("messages");
    ProcessBuilder builder =
        new ProcessBuilder(command(folder, properties))
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(messages.toFile());
    // The class path is too long to be welcome in every process listing.
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Process host = builder.start();
    while (true) {
      boolean ended = host.waitFor(POLL.toMillis(), TimeUnit.MILLISECONDS);
      if (folder.host().filter(DataFolder.Host::resident).isPresent()) {
        return;
      } else if (ended) {
        String said = Files.readString(messages).strip();
        throw new CisternException(
            said.isEmpty() ? "Cannot start the store: its process was ended" : said);
      }
    }
  }

  private static List<String> command(DataFolder folder, Map<String, String> properties) {
    List<String> command = new ArrayList<>();
    // In a session of its own, the terminal's Ctrl-C and hang-up miss it. macOS has no setsid.
    command.add(Files.isExecutable(Path.of("/usr/bin/setsid")) ? "/usr/bin/setsid" : "nohup");
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(INHERITED.asMatchPredicate())
        .forEach(command::add);
    command.add("-Dcistern.log.file=" + folder.path().resolve("hbase.log"));
    command.addAll(List.of(Main.class.getName(), "start", "--foreground"));
    command.add("--data=" + folder.path());
    properties.forEach((name, value) -> command.add("-D" + name + "=" + value));
    return command;
  }
}
