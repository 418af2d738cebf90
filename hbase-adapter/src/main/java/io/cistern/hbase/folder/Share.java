package io.cistern.hbase.folder;

import static java.util.Objects.requireNonNull;

import io.cistern.CisternException;
import io.cistern.hbase.folder.FolderLocks.Lock;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** This process's part in one data folder, as its host or as a guest. All its stores share it. */
final class Share {
  /** A store that replaces another one in its folder has another key file. */
  private static final Map<Path, Share> BY_KEY_FILE = new ConcurrentHashMap<>();

  private static final Duration SILENT_WAIT = Duration.ofSeconds(2);

  /** How long a resident host that was told to stop lets its guests finish. */
  private static final Duration STOP_GRACE = Duration.ofSeconds(10);

  /** What the process holds while it has attachments. A guest has no server. */
  private record Role(
      FolderLocks locks, EmbeddedServer.@Nullable Running server, boolean resident) {}

  private final DataFolder folder;
  private final Path keyFile;
  private @Nullable Role role;
  private int attachments;

  private Share(DataFolder folder, Path keyFile) {
    this.folder = folder;
    this.keyFile = keyFile;
  }

  static Share of(DataFolder realFolder) throws IOException {
    return BY_KEY_FILE.computeIfAbsent(
        KeyFile.beside(lockFile(realFolder)), key -> new Share(realFolder, key));
  }

  DataFolder folder() {
    return folder;
  }

  synchronized Attachment attach(
      Configuration properties, Consumer<String> notices, boolean resident) {
    try {
      if (role == null) {
        role = takeRole(properties, notices, resident);
      } else if (resident) {
        throw inUse();
      }
      Attachment attachment = new Attachment(this, endpoint(), keyFile, notices);
      attachments++;
      return attachment;
    } catch (IOException e) {
      throw folder.failure(e);
    }
  }

  private Role takeRole(Configuration properties, Consumer<String> notices, boolean resident)
      throws IOException {
    FolderLocks locks = openLocks();
    try (FileLock gate = resident ? enterAsSuccessor(locks, notices) : enterSettled(locks)) {
      ScratchFolders.sweepAndClaim(folder, locks);
      if (locks.take(Lock.HOST)) {
        return new Role(locks, startServer(properties), resident && locks.take(Lock.RESIDENT));
      } else if (resident || !locks.take(Lock.GUESTS)) {
        throw inUse();
      } else if (!Files.exists(keyFile)) {
        throw new IOException(
            "it runs without a key, as under an older Cistern. Stop it, and start it again");
      }
      return new Role(locks, null, false);
    } catch (IOException | RuntimeException | Error e) {
      locks.close();
      throw e;
    }
  }

  /** Enters the gate, but not between the end of a host and the start of its successor. */
  private static FileLock enterSettled(FolderLocks locks) throws IOException {
    FileLock gate = locks.enter();
    while (locks.isTaken(Lock.SUCCESSOR) && !locks.isTaken(Lock.HOST)) {
      gate = letOthersIn(locks, gate);
    }
    return gate;
  }

  /** Enters the gate once there is no host. No command can become the host first. */
  private FileLock enterAsSuccessor(FolderLocks locks, Consumer<String> notices)
      throws IOException {
    FileLock gate = locks.enter();
    if (locks.isTaken(Lock.RESIDENT)) {
      throw inUse();
    }
    try (FileLock claim = locks.tryTake(Lock.SUCCESSOR).orElseThrow(this::inUse)) {
      if (locks.isTaken(Lock.HOST)) {
        Files.writeString(successorFile(), Long.toString(ProcessHandle.current().pid()));
        notices.accept("Waiting for process " + endpoint().pid() + ", which has the store open.");
      }
      while (locks.isTaken(Lock.HOST)) {
        gate = letOthersIn(locks, gate);
      }
      return gate;
    }
  }

  private static FileLock letOthersIn(FolderLocks locks, FileLock gate) throws IOException {
    gate.release();
    FolderLocks.pause();
    return locks.enter();
  }

  private EmbeddedServer.Running startServer(Configuration properties) throws IOException {
    EmbeddedServer provider =
        ServiceLoader.load(EmbeddedServer.class, Share.class.getClassLoader())
            .findFirst()
            .orElseThrow(
                () ->
                    new CisternException(
                        "Cannot open the store in "
                            + folder.path()
                            + ": it is not running. Run 'cistern start' on it, or add"
                            + " cistern-embedded-hbase to the class path"));
    // A copy of a store leaves the original's ports to the original and its clients.
    Optional<Endpoint> previous =
        Files.exists(keyFile) ? Endpoint.read(endpointFile()) : Optional.empty();
    KeyFile.renew(keyFile);
    EmbeddedServer.Running server = provider.start(folder, properties, keyFile, previous);
    try {
      server.endpoint().write(endpointFile());
      return server;
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  synchronized boolean isHosting() {
    return role != null && role.server() != null && role.server().isAlive();
  }

  synchronized Optional<DataFolder.Host> host() {
    try {
      if (role != null) {
        return role.server() != null ? Optional.of(ownHost(role)) : otherHost(role.locks());
      }
      try (FolderLocks locks = openLocks()) {
        return otherHost(locks);
      }
    } catch (IOException e) {
      throw folder.failure(e);
    }
  }

  private DataFolder.Host ownHost(Role own) throws IOException {
    try (FileLock gate = own.locks().enter()) {
      return new DataFolder.Host(endpoint(), own.resident(), successor(own.locks()));
    }
  }

  private Optional<DataFolder.Host> otherHost(FolderLocks locks) throws IOException {
    try (FileLock gate = enterSettled(locks)) {
      return locks.isTaken(Lock.HOST)
          ? Optional.of(
              new DataFolder.Host(endpoint(), locks.isTaken(Lock.RESIDENT), successor(locks)))
          : Optional.empty();
    }
  }

  private OptionalLong successor(FolderLocks locks) throws IOException {
    return locks.isTaken(Lock.SUCCESSOR)
        ? OptionalLong.of(Long.parseLong(Files.readString(successorFile())))
        : OptionalLong.empty();
  }

  synchronized void release(Consumer<String> notices) {
    if (--attachments > 0) {
      return;
    }
    Role ending = requireNonNull(role);
    role = null;
    // The gate stays locked from when the guests are gone until every lock is freed.
    try (FolderLocks locks = ending.locks();
        EmbeddedServer.Running server = ending.server()) {
      if (server != null) {
        awaitGuests(locks, server, ending.resident(), notices);
      }
    } catch (IOException e) {
      throw folder.failure(e);
    }
  }

  /** Returns inside the gate, so that nobody can join any more. */
  private void awaitGuests(
      FolderLocks locks, EmbeddedServer.Running server, boolean resident, Consumer<String> notices)
      throws IOException {
    long began = System.nanoTime();
    boolean told = false;
    while (true) {
      FileLock gate = locks.enter();
      Duration waited = Duration.ofNanos(System.nanoTime() - began);
      if (!locks.isTaken(Lock.GUESTS)
          || !server.isAlive()
          || (resident && waited.compareTo(STOP_GRACE) > 0)) {
        return;
      }
      gate.release();
      if (!told && waited.compareTo(SILENT_WAIT) > 0) {
        told = true;
        notices.accept("Waiting for the other commands that use " + folder.path() + " to end.");
      }
      FolderLocks.pause();
    }
  }

  private Endpoint endpoint() throws IOException {
    return Endpoint.read(endpointFile())
        .orElseThrow(
            () -> new IOException("its HBase is running, but " + endpointFile() + " is gone"));
  }

  private CisternException inUse() {
    return new CisternException(
        "Cannot start the store in " + folder.path() + ": another process is running it");
  }

  private FolderLocks openLocks() throws IOException {
    return new FolderLocks(lockFile(folder));
  }

  private static Path lockFile(DataFolder folder) {
    return folder.run().resolve("lock");
  }

  private Path successorFile() {
    return folder.run().resolve("successor");
  }

  private Path endpointFile() {
    return folder.run().resolve("endpoint");
  }
}
