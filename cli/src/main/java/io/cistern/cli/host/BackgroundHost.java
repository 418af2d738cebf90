package io.cistern.cli.host;

import io.cistern.CisternException;
import io.cistern.cli.frame.SettingVariables;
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

  /** How long to wait for a command that hosts the store, before leaving that to the successor. */
  private static final Duration HANDOVER = Duration.ofSeconds(5);

  /**
   * The JVM options that a host does not take over: those that suit only a short command, and
   * passwords, since every user can list a process's arguments.
   */
  private static final Pattern NOT_INHERITED =
      Pattern.compile(
          "^(-Dcistern\\.(terminal|log\\.file)|-XX:(ArchiveClasses|TieredStop)|-agent)"
              + "|(?i)^-D.*(passw|secret|token)");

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
        new ProcessBuilder(command(folder))
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(messages.toFile());
    // The class path is too long to be welcome in every process listing.
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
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

  private static List<String> command(DataFolder folder) {
    List<String> command = new ArrayList<>();
    // In a session of its own, the terminal's Ctrl-C and hang-up miss it. macOS has no setsid.
    command.add(Files.isExecutable(Path.of("/usr/bin/setsid")) ? "/usr/bin/setsid" : "nohup");
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(NOT_INHERITED.asPredicate().negate())
        .forEach(command::add);
    command.add("-Dcistern.log.file=" + folder.path().resolve("hbase.log"));
    command.addAll(List.of("io.cistern.cli.Main", "start", "--foreground"));
    command.add("--data=" + folder.path());
    return command;
  }
}
