package io.cistern.cli.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.hbase.folder.PrivateFolder;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Properties;

/** Sends what libraries log to a file, so that the terminal shows only Cistern's own words. */
public final class LogFile {
  private static final String FILE_PROPERTY = "cistern.log.file";

  private LogFile() {}

  /** Call this before anything logs. The console keeps the real standard error. */
  public static void configure(Console console) {
    Properties system = System.getProperties();
    system.putIfAbsent("log4j.configuration", "io/cistern/cli/log4j.properties");
    // Undertow's logging would otherwise choose java.util.logging, which prints.
    system.putIfAbsent("org.jboss.logging.provider", "slf4j");
    system.computeIfAbsent(FILE_PROPERTY, name -> choose(console));
    // HBase's client prints a stack trace for a failed scan, even one that it then retries.
    try {
      System.setErr(
          new PrintStream(
              new FileOutputStream(System.getProperty(FILE_PROPERTY), true), true, UTF_8));
    } catch (FileNotFoundException e) {
      System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    }
  }

  private static String choose(Console console) {
    String state =
        console
            .variable("XDG_STATE_HOME")
            .orElse(
                console.variable("HOME").orElse(System.getProperty("user.home")) + "/.local/state");
    File folder = new File(console.variable("CISTERN_LOG_DIR").orElse(state + "/cistern"));
    if (console.variable("CISTERN_LOG_DIR").isEmpty()) {
      try {
        // A log may show row keys, which name accounts and meters.
        PrivateFolder.ensure(folder.toPath());
      } catch (IOException e) {
        return "/dev/null";
      }
    }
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
