package io.cistern.hbase.folder;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;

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
    GUESTS(3),
    /** Held by a process that waits for the host to end, and then stays as the host. */
    SUCCESSOR(4);

    private final int position;

    Lock(int position) {
      this.position = position;
    }
  }

  private static final Duration POLL = Duration.ofMillis(25);

  /**
   * The byte at this position plus its process id is shared by each process that uses the store.
   */
  private static final long PROCESSES = 64;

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
    return tryTake(lock).isPresent();
  }

  /** Takes a lock until it is released or this is closed, unless another process has it. */
  Optional<FileLock> tryTake(Lock lock) throws IOException {
    return Optional.ofNullable(file.tryLock(lock.position, 1, lock == Lock.GUESTS));
  }

  /** Returns whether another process has the lock. Ask only inside the gate. */
  boolean isTaken(Lock lock) throws IOException {
    return isTaken(lock.position);
  }

  /** Says that a process uses the store, until this is closed. Call it only inside the gate. */
  void markPresent(long pid) throws IOException {
    file.tryLock(PROCESSES + pid, 1, true);
  }

  /** Returns whether another process with this id uses the store. Ask only inside the gate. */
  boolean isPresent(long pid) throws IOException {
    return isTaken(PROCESSES + pid);
  }

  private boolean isTaken(long position) throws IOException {
    try (FileLock probe = file.tryLock(position, 1, false)) {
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
