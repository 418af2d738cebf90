package io.cistern.hbase.folder;

import com.google.common.base.CharMatcher;
import io.cistern.CisternException;
import io.cistern.UnavailableException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** The folder of an embedded store. Making this value touches nothing on disk. */
public record DataFolder(Path path) {
  private static final long RESERVE_BYTES = 16 << 20;

  /**
   * The process that runs a folder's HBase.
   *
   * @param resident whether it was started for that purpose, and so stays until it is stopped
   */
  public record Host(Endpoint endpoint, boolean resident) {}

  public DataFolder {
    path = path.toAbsolutePath();
  }

  /** Returns the folder in which this user's programs keep their data. */
  public static Path userData(Map<String, String> environment) {
    String xdg = environment.getOrDefault("XDG_DATA_HOME", "");
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    return xdg.isBlank() ? Path.of(home, ".local", "share") : Path.of(xdg);
  }

  /** Returns HBase's root folder, which holds all the data. */
  public Path hbase() {
    return path.resolve("hbase");
  }

  /** Returns the folder for locks and other files that matter only while the store runs. */
  public Path run() {
    return path.resolve(".run");
  }

  /** Returns the folder for scratch files. It is emptied whenever HBase starts. */
  public Path scratch() {
    return run().resolve("tmp");
  }

  /** Returns whether a store was ever started here. */
  public boolean exists() {
    return Files.isDirectory(hbase());
  }

  /** Joins the folder's HBase, or starts it in this process. */
  public Attachment attach(Configuration properties, Consumer<String> notices) {
    return share().attach(properties, notices, false);
  }

  /** Starts the folder's HBase in this process, to stay. Fails if another process runs it. */
  public Attachment reside(Configuration properties, Consumer<String> notices) {
    return share().attach(properties, notices, true);
  }

  /** Returns who runs the folder's HBase. While it is starting or stopping, this waits. */
  public Optional<Host> host() {
    return Files.isDirectory(run()) ? share().host() : Optional.empty();
  }

  /** Creates the folder if it is absent. Only its owner may enter what this creates. */
  public void create() {
    // HBase finds its tables with Hadoop's glob patterns, which these would change or break.
    if (CharMatcher.anyOf(":*?[]{}\\").matchesAnyOf(path.toString())) {
      throw new CisternException(
          "Cannot keep a store in " + path + ": Hadoop takes no path with any of : * ? [ ] { } \\");
    }
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new CisternException("Cannot keep a store in " + path + ": it is not a folder");
    }
    try {
      for (Path folder : List.of(path, run())) {
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  CisternException failure(IOException e) {
    String cause = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
    return new CisternException("Cannot use the data folder " + path + ": " + cause, e);
  }

  private Share share() {
    create();
    try {
      DataFolder real = new DataFolder(path.toRealPath());
      real.create();
      return Share.of(real);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Refuses a write while the disk is nearly full, which HBase would answer by stopping. */
  public void requireRoom() {
    // A file system that cannot tell its size reports 0 for both.
    if (path.toFile().getUsableSpace() < RESERVE_BYTES && path.toFile().getTotalSpace() > 0) {
      throw new UnavailableException(
          "Cannot write to the store in %s: its disk is full. Free some space, and run the command again"
              .formatted(path),
          new IOException("fewer than " + RESERVE_BYTES + " bytes are free"));
    }
  }
}
