package io.cistern.hbase.folder;

import static java.util.Objects.requireNonNull;

import io.cistern.CisternException;
import io.cistern.hbase.folder.FolderLocks.Lock;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** This process's part in one data folder, as its host or as a guest. All its stores share it. */
final class Share {
  private static final Map<DataFolder, Share> BY_FOLDER = new ConcurrentHashMap<>();
  private static final Duration SILENT_WAIT = Duration.ofSeconds(2);

  /** How long a resident host that was told to stop lets its guests finish. */
  private static final Duration STOP_GRACE = Duration.ofSeconds(10);

  /** What the process holds while it has attachments. A guest has no server. */
  private record Role(
      FolderLocks locks, EmbeddedServer.@Nullable Running server, boolean resident) {}

  private final DataFolder folder;
  private @Nullable Role role;
  private int attachments;

  private Share(DataFolder folder) {
    this.folder = folder;
  }

  static Share of(DataFolder realFolder) {
    return BY_FOLDER.computeIfAbsent(realFolder, Share::new);
  }

  DataFolder folder() {
    return folder;
  }

  synchronized Attachment attach(
      Configuration properties, Consumer<String> notices, boolean resident) {
    try {
      if (role == null) {
        role = takeRole(properties, resident);
      } else if (resident) {
        throw inUse();
      }
      Attachment attachment = new Attachment(this, endpoint(), notices);
      attachments++;
      return attachment;
    } catch (IOException e) {
      throw folder.failure(e);
    }
  }

  private Role takeRole(Configuration properties, boolean resident) throws IOException {
    FolderLocks locks = openLocks();
    try (FileLock gate = locks.enter()) {
      if (locks.take(Lock.HOST)) {
        return new Role(locks, startServer(properties), resident && locks.take(Lock.RESIDENT));
      } else if (resident || !locks.take(Lock.GUESTS)) {
        throw inUse();
      }
      return new Role(locks, null, false);
    } catch (IOException | RuntimeException | Error e) {
      locks.close();
      throw e;
    }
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
    EmbeddedServer.Running server =
        provider.start(folder, properties, Endpoint.read(endpointFile()));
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
        return role.server() != null
            ? Optional.of(new DataFolder.Host(endpoint(), role.resident()))
            : otherHost(role.locks());
      }
      try (FolderLocks locks = openLocks()) {
        return otherHost(locks);
      }
    } catch (IOException e) {
      throw folder.failure(e);
    }
  }

  private Optional<DataFolder.Host> otherHost(FolderLocks locks) throws IOException {
    try (FileLock gate = locks.enter()) {
      return locks.isTaken(Lock.HOST)
          ? Optional.of(new DataFolder.Host(endpoint(), locks.isTaken(Lock.RESIDENT)))
          : Optional.empty();
    }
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
    return new FolderLocks(folder.run().resolve("lock"));
  }

  private Path endpointFile() {
    return folder.run().resolve("endpoint");
  }
}
