package io.cistern.push;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.cistern.CisternException;
import io.cistern.CorruptStoreException;
import io.cistern.UnavailableException;
import io.cistern.container.SeriesWrite;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/**
 * Lets concurrent writers share a commit: whatever arrives while one is under way goes into the
 * next. A lone writer waits for nobody. Thread-safe.
 */
public final class GroupCommit implements AutoCloseable {
  /** With two, one commit can be encoded while the other waits for the disk. */
  private static final int COMMITTERS = 2;

  private static final int FULL_GROUP_READINGS = 100_000;

  /** Readings that the store will not take, such as text for a column of numbers. */
  public record Refusal(SeriesWrite write, String cause) {}

  private record Waiting(List<SeriesWrite> writes, CompletableFuture<List<Refusal>> outcome) {}

  private final Consumer<List<SeriesWrite>> store;
  private final BlockingQueue<Waiting> queue = new LinkedBlockingQueue<>();
  private final ExecutorService committers =
      Executors.newFixedThreadPool(
          COMMITTERS,
          new ThreadFactoryBuilder().setNameFormat("commit-%d").setDaemon(true).build());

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
    queue.add(waiting);
    try {
      committers.execute(this::commitNextGroup);
      return waiting.outcome().join();
    } catch (RejectedExecutionException e) {
      throw new UnavailableException("Cannot take readings: shutting down", e);
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNullElse(e.getCause(), e));
      throw e;
    }
  }

  /** Returns how many writers are waiting for a commit to begin. */
  public int waiting() {
    return queue.size();
  }

  private void commitNextGroup() {
    List<Waiting> group = new ArrayList<>();
    List<SeriesWrite> writes = new ArrayList<>();
    long readings = 0;
    while (readings < FULL_GROUP_READINGS) {
      Waiting next = queue.poll();
      if (next == null) {
        break;
      }
      group.add(next);
      writes.addAll(next.writes());
      readings += next.writes().stream().mapToLong(write -> write.readings().size()).sum();
    }
    try {
      IdentityHashMap<SeriesWrite, Refusal> refused = new IdentityHashMap<>();
      commit(writes, refused);
      for (Waiting waiting : group) {
        waiting
            .outcome()
            .complete(
                waiting.writes().stream().filter(refused::containsKey).map(refused::get).toList());
      }
    } catch (RuntimeException | Error e) {
      if (e instanceof UnavailableException) {
        // Those behind would only sit through the same time-out again.
        queue.drainTo(group);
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
    } catch (UnavailableException | CorruptStoreException e) {
      throw e;
    } catch (CisternException e) {
      if (writes.size() == 1) {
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
