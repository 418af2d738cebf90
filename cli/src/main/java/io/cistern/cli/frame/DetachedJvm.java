package io.cistern.cli.frame;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Another {@code cistern} process like this one, which outlives it. */
public final class DetachedJvm {
  /**
   * The JVM options that it does not take over: those that suit only a short command, and
   * passwords, since every user can list a process's arguments.
   */
  private static final Pattern NOT_INHERITED =
      Pattern.compile(
          "^(-Dcistern\\.terminal|-XX:(Archive|TieredStop)|-agent)"
              + "|(?i)^-D.*(passw|secret|token)");

  private DetachedJvm() {}

  /** Prepares the process, with no input. Its options come after those of this one, and so win. */
  public static ProcessBuilder of(List<String> options, List<String> arguments) {
    return of(options, "io.cistern.cli.Main", arguments);
  }

  /** Prepares such a process with another main class. */
  public static ProcessBuilder of(List<String> options, String main, List<String> arguments) {
    List<String> command = new ArrayList<>();
    // In a session of its own, the terminal's Ctrl-C and hang-up miss it. macOS has no setsid.
    command.add(Files.isExecutable(Path.of("/usr/bin/setsid")) ? "/usr/bin/setsid" : "nohup");
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(NOT_INHERITED.asPredicate().negate())
        .forEach(command::add);
    command.addAll(options);
    command.add(main);
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectInput(new File("/dev/null")).redirectErrorStream(true);
    // The class path is too long to be welcome in every process listing.
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return builder;
  }
}
