package io.cistern.server.http;

import io.undertow.server.HttpServerExchange;
import io.undertow.util.WorkerUtils;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.XnioExecutor;

/**
 * Ends a request that takes too long in all, however busy its client keeps the connection. It
 * interrupts the request's worker if it has one, and else closes the connection.
 */
final class Deadline {
  /** Time for a worker or an upload to answer 503, before the next and harder try. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final HttpServerExchange exchange;
  private final Duration limit;
  private volatile boolean passed;
  private XnioExecutor.@Nullable Key timer;
  private @Nullable Thread worker;

  private Deadline(HttpServerExchange exchange, Duration limit) {
    this.exchange = exchange;
    this.limit = limit;
  }

  static Deadline start(HttpServerExchange exchange, Duration limit) {
    Deadline deadline = new Deadline(exchange, limit);
    deadline.expireAfter(limit);
    exchange.addExchangeCompleteListener(
        (done, next) -> {
          deadline.lift();
          next.proceed();
        });
    return deadline;
  }

  boolean hasPassed() {
    return passed;
  }

  HttpFailure failure() {
    return new HttpFailure(
        503,
        "Cannot spend more than %d s on a request: send or ask for less at once"
            .formatted(limit.toSeconds()));
  }

  /** Lets the request take any time from now on. */
  synchronized void lift() {
    if (timer != null) {
      timer.remove();
      timer = null;
    }
  }

  /** Makes the calling thread the one to interrupt, until it calls {@link #endWork}. */
  synchronized void beginWork() {
    worker = Thread.currentThread();
  }

  synchronized void endWork() {
    worker = null;
    Thread.interrupted();
  }

  private synchronized void expireAfter(Duration wait) {
    timer =
        WorkerUtils.executeAfter(
            exchange.getIoThread(), this::expire, wait.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void expire() {
    boolean abandoned;
    synchronized (this) {
      if (timer == null) {
        return;
      }
      abandoned = passed && worker == null;
      passed = true;
      if (worker != null) {
        worker.interrupt();
      }
      if (!abandoned) {
        expireAfter(GRACE);
      }
    }
    if (abandoned) {
      IoUtils.safeClose(exchange.getConnection());
    }
  }
}
