package io.cistern.cli;

import java.io.File;
import java.util.Properties;

/** Sends what libraries log to a file, so that the terminal shows only Cistern's own words. */
final class LogFile {
  private static final String FILE_PROPERTY = "cistern.log.file";

  private LogFile() {}

  /** Call this before anything logs. */
  static void configure(Console console) {
    Properties system = System.getProperties();
    system.putIfAbsent("log4j.configuration", "io/cistern/cli/log4j.properties");
    // Undertow's logging would otherwise choose java.util.logging, which prints.
    system.putIfAbsent("org.jboss.logging.provider", "slf4j");
    system.computeIfAbsent(FILE_PROPERTY, name -> choose(console));
  }

  private static String choose(Console console) {
    String state =
        console
            .variable("XDG_STATE_HOME")
            .orElse(
                console.variable("HOME").orElse(System.getProperty("user.home")) + "/.local/state");
    File folder = new File(console.variable("CISTERN_LOG_DIR").orElse(state + "/cistern"));
    boolean usable = (folder.mkdirs() || folder.isDirectory()) && folder.canWrite();
    // A service account without a home can still work; it only has no log.
    return usable ? new File(folder, "cistern.log").getPath() : "/dev/null";
  }

  /** Returns a sentence that says where the log is, to follow a message. */
  static String hint() {
    String file = System.getProperty(FILE_PROPERTY);
    return file == null ? "" : ". The details are in " + file;
  }
}
