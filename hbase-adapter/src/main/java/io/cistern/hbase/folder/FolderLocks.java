package io.cistern.hbase.folder;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/**
 * The locks on a data folder, each a byte of one file. The system frees them when a process dies.
 *
 * <p>Closing any descriptor of a file frees all of a process's locks on it, so a process may have
 * only one of these open for a folder. Waiting is by polling, because an interrupt during a
 * blocking call would close the channel.
 */
final class FolderLocks implements AutoCloseable {
  enum Lock {
    /** Held while deciding who hosts, and while HBase starts or stops. */
    GATE(0),
    /** Held by the process that runs HBase. */
    HOST(1),
    /** Held by a host that stays until it is stopped. */
    RESIDENT(2),
    /** Shared by the processes that have joined. */
    GUESTS(3);

    private final int position;

    Lock(int position) {
      this.position = position;
    }
  }

  private static final Duration POLL = Duration.ofMillis(25);

  private final FileChannel file;

  FolderLocks(Path path) throws IOException {
    file =
        FileChannel.open(
            path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }

  /** Waits for the gate. */
  FileLock enter() throws IOException {
    FileLock gate;
    while ((gate = file.tryLock(Lock.GATE.position, 1, false)) == null) {
      pause();
    }
    return gate;
  }

  /** Takes a lock until this is closed, unless another process has it. */
  boolean take(Lock lock) throws IOException {
    return file.tryLock(lock.position, 1, lock == Lock.GUESTS) != null;
  }

  /** Returns whether another process has the lock. Ask only inside the gate. */
  boolean isTaken(Lock lock) throws IOException {
    try (FileLock probe = file.tryLock(lock.position, 1, false)) {
      return probe == null;
    }
  }

  static void pause() {
    Uninterruptibles.sleepUninterruptibly(POLL);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
