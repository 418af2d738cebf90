package io.cistern.ingest.stage;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.CisternException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs a task on several threads, the caller's among them, and waits for all. */
public final class Workers {
  /** One thread's share. It should return soon once {@link #isStopped} is true. */
  public interface Task {
    void run() throws IOException, InterruptedException;
  }

  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private long turn;

  /** Returns whether a thread has failed. */
  public boolean isStopped() {
    return failure.get() != null;
  }

  /** Waits until every earlier turn has been taken. Returns false if a thread has failed. */
  public synchronized boolean awaitTurn(long number) throws InterruptedException {
    while (turn != number && !isStopped()) {
      wait();
    }
    return !isStopped();
  }

  public synchronized void endTurn() {
    turn++;
    notifyAll();
  }

  /** Runs the task, and throws the first failure once every thread has ended. */
  public void run(int threads, Task task) throws IOException {
    List<Thread> others = new ArrayList<>();
    for (int i = 1; i < threads; i++) {
      Thread thread = new Thread(() -> guard(task), "cistern-import-" + i);
      thread.setDaemon(true);
      thread.start();
      others.add(thread);
    }
    guard(task);
    others.forEach(Uninterruptibles::joinUninterruptibly);
    Throwable first = failure.get();
    if (first != null) {
      Throwables.throwIfInstanceOf(first, IOException.class);
      Throwables.throwIfUnchecked(first);
      Thread.currentThread().interrupt();
      throw new CisternException("Cannot finish the import: it was interrupted", first);
    }
  }

  private void guard(Task task) {
    try {
      task.run();
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      failure.compareAndSet(null, e);
      synchronized (this) {
        notifyAll();
      }
    }
  }
}
