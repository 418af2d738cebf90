package io.cistern.cli;

import io.cistern.cli.frame.Console;
import io.cistern.cli.frame.LogFile;
import io.cistern.cli.warm.WarmClient;
import io.cistern.container.Store;
import io.cistern.hbase.Cistern;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Runs the usual commands on a throwaway store, so that the JVM loads their classes. The launcher
 * archives those classes for later starts.
 */
public final class Rehearsal {
  private static final List<String> COMMANDS =
      List.of(
          "--help",
          "demo",
          "status",
          "containers|--format|csv",
          "bills|--format|json",
          "query|SELECT COUNT(*) FROM ACCOUNTS WHERE account_id > 'A'",
          "export|ACCOUNTS");

  private Rehearsal() {}

  /** Takes an empty folder. */
  public static void main(String[] args) {
    OutputStream nowhere = OutputStream.nullOutputStream();
    Map<String, String> environment = Map.of("HOME", args[0]);
    Console silent = new Console(System.in, nowhere, nowhere, environment, false);
    System.setProperty("cistern.warm", "true");
    try {
      WarmClient.rehearse(silent, Path.of(args[0]));
    } catch (IOException e) {
      // The folder's path is too long for a socket. The other classes are still worth having.
    }
    LogFile.configure(silent);
    Path data = Path.of(args[0], "store");
    // Holding the store open spares each command a start of its own.
    try (Store held = Cistern.builder().data(data).open()) {
      for (String command : COMMANDS) {
        OutputStream out = OutputStream.nullOutputStream();
        Console console =
            new Console(InputStream.nullInputStream(), out, System.err, environment, true);
        Main.run(console, ("--data|" + data + "|" + command).split("\\|", -1));
      }
    }
    System.exit(0);
  }
}
