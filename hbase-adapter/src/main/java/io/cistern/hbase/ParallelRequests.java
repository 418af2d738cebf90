package io.cistern.hbase;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs requests side by side, on threads that exist only while there is such work. */
final class ParallelRequests implements AutoCloseable {
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("cistern-lane-%d").build());

  /**
   * Does the work for each item, for at most {@code width} at once. After a failure no new item
   * starts, and the failure is thrown once none is in flight.
   */
  <T> void forEach(List<T> items, int width, Consumer<T> work) {
    if (items.size() <= 1) {
      items.forEach(work);
      return;
    }
    AtomicInteger next = new AtomicInteger();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    int count = Math.min(width, items.size());
    CountDownLatch ended = new CountDownLatch(count);
    Runnable lane =
        () -> {
          try {
            for (int i; failure.get() == null && (i = next.getAndIncrement()) < items.size(); ) {
              work.accept(items.get(i));
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          } finally {
            ended.countDown();
          }
        };
    for (int i = 1; i < count; i++) {
      threads.execute(lane);
    }
    lane.run();
    Uninterruptibles.awaitUninterruptibly(ended);
    Optional.ofNullable(failure.get()).ifPresent(Throwables::throwIfUnchecked);
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
