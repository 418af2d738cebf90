package io.cistern.server.push;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.cistern.CisternException;
import io.cistern.UnavailableException;
import io.cistern.container.SeriesWrite;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/**
 * Lets concurrent writers share a commit: whatever arrives while one is under way goes into the
 * next. A lone writer waits for nobody. Thread-safe.
 */
public final class GroupCommit implements AutoCloseable {
  /** With two, one commit can be encoded while the other waits for the disk. */
  private static final int COMMITTERS = 2;

  /**
   * Fewer writes than this wait for the commit under way: each has a fixed cost of about as many.
   */
  private static final int WORTH_A_SECOND_COMMIT = 100;

  private static final int FULL_GROUP_READINGS = 100_000;

  /** Readings that the store will not take, such as text for a column of numbers. */
  public record Refusal(SeriesWrite write, String cause) {}

  private record Waiting(List<SeriesWrite> writes, CompletableFuture<List<Refusal>> outcome) {}

  private final Consumer<List<SeriesWrite>> store;
  private final Queue<Waiting> queue = new ArrayDeque<>();
  private final ExecutorService committers =
      Executors.newFixedThreadPool(
          COMMITTERS,
          new ThreadFactoryBuilder().setNameFormat("commit-%d").setDaemon(true).build());
  private int queuedWrites;
  private int committing;

  /** Commits through {@code store}, which must write durably, or refuse and write nothing. */
  public GroupCommit(Consumer<List<SeriesWrite>> store) {
    this.store = store;
  }

  /**
   * Returns once every write is durable, except those that it returns.
   *
   * @throws UnavailableException if the store did not answer; any of the writes may be stored
   */
  public List<Refusal> write(List<SeriesWrite> writes) {
    Waiting waiting = new Waiting(writes, new CompletableFuture<>());
    try {
      enqueue(waiting);
      return waiting.outcome().join();
    } catch (RejectedExecutionException e) {
      throw new UnavailableException("Cannot take readings: shutting down", e);
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
      throw e;
    }
  }

  /** Returns how many writers are waiting for a commit to begin. */
  public synchronized int waiting() {
    return queue.size();
  }

  private synchronized void enqueue(Waiting waiting) {
    if (isWanted(committing, queuedWrites + waiting.writes().size())) {
      committers.execute(this::commitWhileWanted);
      committing++;
    }
    queue.add(waiting);
    queuedWrites += waiting.writes().size();
  }

  private static boolean isWanted(int otherCommitters, int writes) {
    return otherCommitters == 0
        || (otherCommitters < COMMITTERS && writes >= WORTH_A_SECOND_COMMIT);
  }

  private void commitWhileWanted() {
    for (List<Waiting> group = nextGroup(); !group.isEmpty(); group = nextGroup()) {
      commitGroup(group);
    }
  }

  /** Returns the next group, or none, and then the calling committer must end. */
  private synchronized List<Waiting> nextGroup() {
    if (queue.isEmpty() || !isWanted(committing - 1, queuedWrites)) {
      committing--;
      return List.of();
    }
    return take(FULL_GROUP_READINGS);
  }

  private synchronized List<Waiting> take(long fullReadings) {
    List<Waiting> group = new ArrayList<>();
    for (long readings = 0; readings < fullReadings && !queue.isEmpty(); ) {
      Waiting next = queue.remove();
      group.add(next);
      queuedWrites -= next.writes().size();
      readings += next.writes().stream().mapToLong(write -> write.readings().size()).sum();
    }
    return group;
  }

  private void commitGroup(List<Waiting> group) {
    try {
      IdentityHashMap<SeriesWrite, Refusal> refused = new IdentityHashMap<>();
      commit(group.stream().flatMap(waiting -> waiting.writes().stream()).toList(), refused);
      for (Waiting waiting : group) {
        waiting
            .outcome()
            .complete(
                waiting.writes().stream().filter(refused::containsKey).map(refused::get).toList());
      }
    } catch (RuntimeException | Error e) {
      if (e instanceof UnavailableException) {
        // Those behind would only sit through the same time-out again.
        group.addAll(take(Long.MAX_VALUE));
      }
      group.forEach(waiting -> waiting.outcome().completeExceptionally(e));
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
    committers.shutdown();
  }
}
