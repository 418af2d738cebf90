package io.cistern.server.push;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.cistern.CisternException;
import io.cistern.UnavailableException;
import io.cistern.container.SeriesWrite;
import io.cistern.internal.series.FeedWrite;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Lets concurrent writers share a commit: whatever arrives while one is under way goes into the
 * next. A lone writer waits for nobody. Thread-safe.
 *
 * <p>A commit costs about as much as a thousand readings do, however few it has. So a second runs
 * beside it only if it is slow, and one that follows another waits a moment for the writers that
 * were just answered. Otherwise those would take turns with the rest, in two groups for ever.
 */
public final class GroupCommit implements AutoCloseable {
  private static final int COMMITTERS = 2;

  /** A commit that takes longer is a large one, or is moving a page of the journal. */
  private static final Duration SLOW = Duration.ofMillis(50);

  /** The wait for writers is as long as the last commit took, but no longer than this. */
  private static final Duration MOST_WAIT = Duration.ofMillis(20);

  private static final int FULL_GROUP_READINGS = 100_000;

  /** Readings that the store will not take, such as text for a column of numbers. */
  public record Refusal(SeriesWrite write, String cause) {}

  private sealed interface Waiting {
    long readings();

    CompletableFuture<?> outcome();
  }

  private record Fitted(
      List<SeriesWrite> writes, long readings, CompletableFuture<List<Refusal>> outcome)
      implements Waiting {}

  private record Fed(FeedWrite write, long readings, CompletableFuture<Boolean> outcome)
      implements Waiting {}

  private final Consumer<List<SeriesWrite>> store;
  private final UnaryOperator<List<FeedWrite>> feed;

  /** Guards the fields below. */
  private final Lock lock = new ReentrantLock();

  private final Condition changed = lock.newCondition();
  private final Queue<Waiting> queue = new ArrayDeque<>();
  private long queuedReadings;
  private int committing;
  private boolean closed;

  /** With this many writers a group is complete, unless a commit is under way. */
  private int expected;

  /** When, by {@link System#nanoTime}, the next commit may begin even so. */
  private long due = System.nanoTime();

  /**
   * Starts committing.
   *
   * @param store must write durably, or refuse and write nothing
   * @param feed does the same, but may leave writes out, and returns the others
   */
  public GroupCommit(Consumer<List<SeriesWrite>> store, UnaryOperator<List<FeedWrite>> feed) {
    this.store = store;
    this.feed = feed;
    ThreadFactory threads =
        new ThreadFactoryBuilder().setNameFormat("commit-%d").setDaemon(true).build();
    for (int i = 0; i < COMMITTERS; i++) {
      threads.newThread(this::commitUntilClosed).start();
    }
  }

  /**
   * Returns once every write is durable, except those that it returns.
   *
   * @throws UnavailableException if the store did not answer; any of the writes may be stored
   */
  public List<Refusal> write(List<SeriesWrite> writes) {
    long readings = writes.stream().mapToLong(write -> write.readings().size()).sum();
    Fitted waiting = new Fitted(writes, readings, new CompletableFuture<>());
    enqueue(waiting);
    return await(waiting.outcome());
  }

  /**
   * Returns at once. The outcome is true once the write is durable, and false if the store will not
   * take it in this form. It fails as {@link #write} does.
   */
  public CompletableFuture<Boolean> feed(FeedWrite write) {
    Fed waiting = new Fed(write, write.size(), new CompletableFuture<>());
    enqueue(waiting);
    return waiting.outcome();
  }

  /** Waits for an outcome, and throws what it failed with. */
  public static <T> T await(CompletableFuture<T> outcome) {
    try {
      return outcome.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
      throw e;
    }
  }

  /** Returns how many writers are waiting for a commit to begin. */
  public int waiting() {
    lock.lock();
    try {
      return queue.size();
    } finally {
      lock.unlock();
    }
  }

  private void enqueue(Waiting waiting) {
    lock.lock();
    try {
      if (closed) {
        throw new UnavailableException(
            "Cannot take readings: shutting down", new RejectedExecutionException());
      }
      queue.add(waiting);
      queuedReadings += waiting.readings();
      // The first makes a committer watch the time.
      if (queue.size() == 1 || isComplete()) {
        changed.signal();
      }
    } finally {
      lock.unlock();
    }
  }

  private boolean isComplete() {
    return (committing == 0 && queue.size() >= expected) || queuedReadings >= FULL_GROUP_READINGS;
  }

  private void commitUntilClosed() {
    try {
      for (List<Waiting> group = nextGroup(); !group.isEmpty(); group = nextGroup()) {
        commitGroup(group);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits for the next group, which is empty only after closing. */
  private List<Waiting> nextGroup() throws InterruptedException {
    lock.lock();
    try {
      while (!closed && (queue.isEmpty() || !(isComplete() || System.nanoTime() - due >= 0))) {
        if (queue.isEmpty()) {
          changed.await();
        } else {
          changed.awaitNanos(due - System.nanoTime());
        }
      }
      committing++;
      due = System.nanoTime() + SLOW.toNanos();
      return take(FULL_GROUP_READINGS);
    } finally {
      lock.unlock();
    }
  }

  private List<Waiting> take(long fullReadings) {
    List<Waiting> group = new ArrayList<>();
    lock.lock();
    try {
      for (long readings = 0; readings < fullReadings && !queue.isEmpty(); ) {
        Waiting next = queue.remove();
        group.add(next);
        readings += next.readings();
        queuedReadings -= next.readings();
      }
      if (!queue.isEmpty()) {
        changed.signal();
      }
      return group;
    } finally {
      lock.unlock();
    }
  }

  /** Comes before the answers, so that no writer is counted twice. */
  private void ended(int writers, long began) {
    lock.lock();
    try {
      long now = System.nanoTime();
      committing--;
      expected = writers + queue.size();
      due = now + Math.min(now - began, MOST_WAIT.toNanos());
    } finally {
      lock.unlock();
    }
  }

  private void commitGroup(List<Waiting> group) {
    long began = System.nanoTime();
    List<Runnable> answers = new ArrayList<>();
    try {
      commitFed(only(Fed.class, group), answers);
      commitFitted(only(Fitted.class, group), answers);
    } catch (RuntimeException | Error e) {
      if (e instanceof UnavailableException) {
        // Those behind would only sit through the same time-out again.
        group.addAll(take(Long.MAX_VALUE));
      }
      answers.add(() -> group.forEach(waiting -> waiting.outcome().completeExceptionally(e)));
    }
    ended(group.size(), began);
    answers.forEach(Runnable::run);
  }

  private static <T> List<T> only(Class<T> kind, List<Waiting> group) {
    return group.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  private void commitFed(List<Fed> group, List<Runnable> answers) {
    Set<FeedWrite> stored = new HashSet<>();
    try {
      if (!group.isEmpty()) {
        stored.addAll(feed.apply(Lists.transform(group, Fed::write)));
      }
    } catch (CisternException e) {
      // A refusal names its readings once they are sent in the other form.
      if (e.isStoreSide()) {
        throw e;
      }
    }
    answers.add(() -> group.forEach(fed -> fed.outcome().complete(stored.contains(fed.write()))));
  }

  private void commitFitted(List<Fitted> group, List<Runnable> answers) {
    IdentityHashMap<SeriesWrite, Refusal> refused = new IdentityHashMap<>();
    commit(group.stream().flatMap(waiting -> waiting.writes().stream()).toList(), refused);
    for (Fitted waiting : group) {
      List<Refusal> own =
          waiting.writes().stream().filter(refused::containsKey).map(refused::get).toList();
      answers.add(() -> waiting.outcome().complete(own));
    }
  }

  /** Halves a refused group until the writes at fault stand alone, so that the rest is stored. */
  private void commit(List<SeriesWrite> writes, IdentityHashMap<SeriesWrite, Refusal> refused) {
    if (writes.isEmpty()) {
      return;
    }
    try {
      store.accept(writes);
    } catch (CisternException e) {
      if (e.isStoreSide()) {
        throw e;
      } else if (writes.size() == 1) {
        refused.put(writes.get(0), new Refusal(writes.get(0), String.valueOf(e.getMessage())));
      } else {
        commit(writes.subList(0, writes.size() / 2), refused);
        commit(writes.subList(writes.size() / 2, writes.size()), refused);
      }
    }
  }

  /** Takes no more writes. Those that are waiting are still committed. */
  @Override
  public void close() {
    lock.lock();
    try {
      closed = true;
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
