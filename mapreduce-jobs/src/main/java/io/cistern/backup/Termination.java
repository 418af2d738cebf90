package io.cistern.backup;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;

/** Holds back the JVM's end, as on SIGTERM, until the work has noticed it and cleaned up. */
final class Termination implements AutoCloseable {
  private static final int GRACE_SECONDS = 60;
  private static final int BUFFER_BYTES = 1 << 17;

  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile boolean requested;
  private final Runnable hook = this::awaitCleanUp;

  /** The hook runs before the one with which Hadoop closes its file systems. */
  Termination() {
    ShutdownHookManager.get()
        .addShutdownHook(
            hook, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1, GRACE_SECONDS, TimeUnit.SECONDS);
  }

  private void awaitCleanUp() {
    requested = true;
    try {
      closed.await();
    } catch (InterruptedException graceIsOver) {
      Thread.currentThread().interrupt();
    }
  }

  /** Throws once the JVM is ending. */
  void check() throws IOException {
    if (requested) {
      throw new InterruptedIOException("the process was told to end");
    }
  }

  /** Copies a stream, unless the JVM is ending. */
  void transfer(InputStream in, OutputStream out) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int count; (count = in.read(buffer)) >= 0; ) {
      check();
      out.write(buffer, 0, count);
    }
  }

  @Override
  public void close() {
    closed.countDown();
    try {
      ShutdownHookManager.get().removeShutdownHook(hook);
    } catch (IllegalStateException ending) {
      // The hook is running, and returns now.
    }
  }
}
