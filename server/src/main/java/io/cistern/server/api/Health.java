package io.cistern.server.api;

import io.cistern.UnavailableException;
import io.cistern.container.Store;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Tells quickly whether the store can take readings. HBase's client tries for minutes, so the check
 * has a thread of its own, and callers share the one that is under way. Thread-safe.
 */
final class Health {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Store store;
  private Future<?> check = CompletableFuture.completedFuture(null);

  Health(Store store) {
    this.store = store;
  }

  void require() {
    try {
      currentCheck().get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unhealthy(e);
    } catch (ExecutionException | TimeoutException e) {
      throw unhealthy(e);
    }
  }

  private synchronized Future<?> currentCheck() {
    if (check.isDone()) {
      check = CompletableFuture.runAsync(store::checkHealth, Health::startThread);
    }
    return check;
  }

  private static void startThread(Runnable work) {
    Thread thread = new Thread(work, "health-check");
    thread.setDaemon(true);
    thread.start();
  }

  /** The cause names hosts and folders, and the route needs no token, so it is only logged. */
  private static UnavailableException unhealthy(Exception cause) {
    return new UnavailableException(
        "Cannot reach the store, or cannot write to it: see the server's log", cause);
  }
}
