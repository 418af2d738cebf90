package io.cistern.hbase.folder;

import com.google.common.base.CharMatcher;
import io.cistern.CisternException;
import io.cistern.UnavailableException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** The folder of an embedded store. Making this value touches nothing on disk. */
public record DataFolder(Path path) {
  private static final long RESERVE_BYTES = 16 << 20;
  private static final long RESERVE_FOR_REMOVALS_BYTES = 1 << 20;

  /**
   * The process that runs a folder's HBase.
   *
   * @param resident whether it was started for that purpose, and so stays until it is stopped
   * @param successor the id of a process that waits for this one to end, to stay as the host
   */
  public record Host(Endpoint endpoint, boolean resident, OptionalLong successor) {}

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

  /**
   * Creates this process's folder for scratch files. It outlasts restarts of HBase, and is deleted
   * some time after the process has closed the store.
   */
  public Path scratch() {
    try {
      return Files.createDirectories(ScratchFolders.ofThisProcess(this));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Returns whether a store was ever started here. */
  public boolean exists() {
    return Files.isDirectory(hbase());
  }

  /** Joins the folder's HBase, or starts it in this process. */
  public Attachment attach(Configuration properties, Consumer<String> notices) {
    create();
    return share().attach(properties, notices, false);
  }

  /**
   * Starts the folder's HBase in this process, to stay. It waits for a command that hosts it now,
   * and fails if another process has come to stay.
   */
  public Attachment reside(Configuration properties, Consumer<String> notices) {
    create();
    return share().attach(properties, notices, true);
  }

  /** Returns who runs the folder's HBase. While it is starting or stopping, this waits. */
  public Optional<Host> host() {
    return Files.isDirectory(run()) ? share().host() : Optional.empty();
  }

  /** Creates the folder if it is absent, and sees to it that only its owner may enter it. */
  public void create() {
    checkName();
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new CisternException("Cannot keep a store in " + path + ": it is not a folder");
    }
    try {
      PrivateFolder.ensure(path);
      PrivateFolder.ensure(run());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** HBase finds its tables with Hadoop's glob patterns, which these would change or break. */
  private void checkName() {
    if (CharMatcher.anyOf(":*?[]{}\\").matchesAnyOf(path.toString())) {
      throw new CisternException(
          "Cannot keep a store in " + path + ": Hadoop takes no path with any of : * ? [ ] { } \\");
    }
  }

  CisternException failure(IOException e) {
    String cause = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
    return new CisternException("Cannot use the data folder " + path + ": " + cause, e);
  }

  private Share share() {
    try {
      DataFolder real = new DataFolder(path.toRealPath());
      real.checkName();
      return Share.of(real);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Returns whether the disk is so full that writes are refused. It costs one system call. */
  public boolean isFull() {
    return hasLessThan(RESERVE_BYTES);
  }

  /** Refuses a write while the disk is nearly full, which HBase would answer by stopping. */
  public void requireRoom() {
    require(RESERVE_BYTES);
  }

  /** Like {@link #requireRoom}, for a write that removes data: it may use most of the reserve. */
  public void requireRoomToRemove() {
    require(RESERVE_FOR_REMOVALS_BYTES);
  }

  private boolean hasLessThan(long bytes) {
    // A file system that cannot tell its size reports 0 for both.
    return path.toFile().getUsableSpace() < bytes && path.toFile().getTotalSpace() > 0;
  }

  private void require(long bytes) {
    if (hasLessThan(bytes)) {
      throw new UnavailableException(
          "Cannot write to the store in %s: its disk is full. Free some space, and run the command again"
              .formatted(path),
          new IOException("fewer than " + bytes + " bytes are free"));
    }
  }
}
