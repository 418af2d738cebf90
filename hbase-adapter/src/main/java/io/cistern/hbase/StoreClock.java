package io.cistern.hbase;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.CisternException;
import io.cistern.OutcomeUnknownException;
import io.cistern.StorageException;
import io.cistern.UnavailableException;
import io.cistern.hbase.ClockTable.Tick;
import io.cistern.hbase.ClockTable.Writer;
import io.cistern.internal.storage.Tokens;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each write its timestamp before it is sent, from one counter for the whole store. A retry
 * therefore writes the very same cells, and a write that starts after another has finished is never
 * stamped earlier. The client also publishes how far its writes have finished, so that any other
 * can wait for a time to be settled. Thread-safe.
 */
final class StoreClock implements AutoCloseable {
  /** What a stamp is for. Writes share a stamp only with others of their kind. */
  enum Use {
    /** Unconditional writes of readings, which no condition ever depends on. */
    READINGS,
    /** Other unconditional writes. */
    ROWS,
    /** Conditional writes, whose stamp must be later than whatever their caller has read. */
    CONDITION,
    /** No write: an as-of time. */
    READ
  }

  private static final Logger LOG = LoggerFactory.getLogger(StoreClock.class);

  /** How long after asking for a stamp a client may start more writes with it. */
  private static final long REUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** A stamp that is further ahead of the server's clock than this shows that it stepped back. */
  private static final long MOST_MILLIS_TO_WAIT = 1000;

  private static final Duration HEARTBEAT = Duration.ofMillis(20);

  /** The latest stamp, with the {@link System#nanoTime} at which it was asked for. */
  private record Grant(long stamp, Use use, long asked) {
    boolean serves(Use wanted, long since) {
      return use == wanted && since - asked < (use == Use.CONDITION ? 0 : REUSE_NANOS);
    }
  }

  private record Failure(CisternException cause, long time) {}

  /** A write that may yet be applied. */
  private static final class Write {
    final long stamp;
    final Use use;

    /** After it got no answer: for how many more nanoseconds it counts as in flight. */
    volatile long nanosLeft = -1;

    Write(long stamp, Use use) {
      this.stamp = stamp;
      this.use = use;
    }
  }

  private final ClockTable table;
  private final LongSupplier newestStored;
  private final Duration window;
  private final Settling settling;
  private final String id = Tokens.random();
  private final Set<Write> inFlight = ConcurrentHashMap.newKeySet();
  private final ScheduledThreadPoolExecutor heart =
      new ScheduledThreadPoolExecutor(
          1, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("cistern-clock").build());

  /** When, by {@link System#nanoTime}, the last tick was sent that published the writes. */
  private volatile long lastPublishingTick = System.nanoTime() - HEARTBEAT.toNanos();

  /** Guards the fields below, and is held while a request changes the clock's table. */
  private final ReentrantLock lock = new ReentrantLock();

  private boolean caughtUp;
  private Tick last = new Tick(0, 0, -1);
  private @Nullable Grant grant;
  private @Nullable Failure failure;
  private @Nullable Writer published;
  private long editions;
  private long lastBeat = System.nanoTime();

  /**
   * Creates a client's clock. It sends nothing until it is used.
   *
   * @param newestStored finds the greatest timestamp in the store, or the present if that is later
   * @param window how long a write may be in flight after its client has died or given it up
   * @param patience how long to wait for the writes of live clients
   */
  StoreClock(ClockTable table, LongSupplier newestStored, Duration window, Duration patience) {
    this.table = table;
    this.newestStored = newestStored;
    this.window = window;
    this.settling = new Settling(table, id, window, patience);
    heart.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    // After closing there are no more beats.
    heart.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Runs a write with its stamp. Until it ends, no time from that stamp on is settled. */
  <T> T stamping(Use use, LongFunction<T> work) {
    Write write = begin(use);
    try {
      return work.apply(write.stamp);
    } catch (OutcomeUnknownException e) {
      write.nanosLeft = window.toNanos();
      throw e;
    } finally {
      if (write.nanosLeft < 0) {
        inFlight.remove(write);
      }
    }
  }

  /** Returns a time that every finished write is at or before, and every other will be after. */
  long settle() {
    long stamp = begin(Use.READ).stamp;
    settling.await(stamp, Writer::finished, () -> finished(write -> true) >= stamp);
    return stamp;
  }

  /**
   * Waits for the {@link Use#ROWS} writes that are stamped earlier. Were one to land after a
   * condition had been checked, it would be hidden by a change that took no account of it.
   */
  void awaitRowsBefore(long stamp) {
    settling.await(stamp, Writer::rowsFinished, () -> finished(StoreClock::isOfRows) >= stamp);
  }

  /** Moves the clock past cells that it did not stamp. */
  void catchUp() {
    table.catchUp(newestStored.getAsLong());
  }

  private Write begin(Use use) {
    long since = System.nanoTime();
    lock.lock();
    try {
      if (failure != null && failure.time() - since > 0) {
        // Those who waited behind a request that failed do not each wait as long again.
        throw new StorageException(String.valueOf(failure.cause().getMessage()), failure.cause());
      }
      Grant usable = grant;
      if (usable == null || use == Use.READ || !usable.serves(use, since)) {
        usable = tick(use);
      }
      Write write = new Write(usable.stamp(), use);
      if (use != Use.READ) {
        inFlight.add(write);
      }
      return write;
    } finally {
      lock.unlock();
    }
  }

  private Grant tick(Use use) {
    grant = null;
    try {
      if (!caughtUp && !table.hasCaughtUp()) {
        catchUp();
      }
      caughtUp = true;
      Optional<Writer> writer = Optional.empty();
      if (use != Use.READ) {
        // The new stamp is not known yet, only that it will be later than the last.
        writer = Optional.of(nextEdition(last.stamp(), use));
      }
      long asked = System.nanoTime();
      Tick tick = table.tick(writer);
      lastPublishingTick = writer.isPresent() ? asked : lastPublishingTick;
      pause(tick);
      last = tick;
      grant = new Grant(tick.stamp(), use, asked);
      return grant;
    } catch (UnavailableException e) {
      noteFailure(e);
      throw e;
    }
  }

  /**
   * Waits until no other client starts writes with an earlier stamp, and until the server's clock
   * has reached this one: without that, over 1,000 ticks a second would push the stamps ever
   * further into the future.
   */
  private void pause(Tick tick) {
    long ahead = tick.stamp() - tick.wall();
    long nanos = ahead <= MOST_MILLIS_TO_WAIT ? TimeUnit.MILLISECONDS.toNanos(ahead) : 0;
    if (tick.number() != last.number() + 1) {
      nanos = Math.max(nanos, REUSE_NANOS);
    }
    for (long end = System.nanoTime() + nanos; nanos > 0; nanos = end - System.nanoTime()) {
      LockSupport.parkNanos(nanos);
    }
  }

  /**
   * Returns what to publish now, and sees to it that a heartbeat follows.
   *
   * @param limit a stamp that the write about to start will be later than
   */
  private Writer nextEdition(long limit, Use use) {
    if (published == null) {
      scheduleBeat(HEARTBEAT.toNanos());
    }
    published =
        new Writer(
            id,
            ++editions,
            Math.min(finished(write -> true), limit),
            Math.min(finished(StoreClock::isOfRows), use == Use.ROWS ? limit : Long.MAX_VALUE));
    return published;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // a beat handles its own failures
  private void scheduleBeat(long nanos) {
    heart.schedule(this::beatIfSilent, nanos, TimeUnit.NANOSECONDS);
  }

  /** A tick publishes as much as a beat, so a busy writer is spared that request and its sync. */
  private void beatIfSilent() {
    long left = lastPublishingTick + HEARTBEAT.toNanos() - System.nanoTime();
    // Only beats count down the writes that were given up.
    if (left > 0 && inFlight.stream().allMatch(write -> write.nanosLeft < 0)) {
      scheduleBeat(left);
    } else {
      beat();
    }
  }

  /** Shows others that this client is alive and how far it has come, or that it is done. */
  private void beat() {
    lock.lock();
    try {
      grant = null;
      if (inFlight.isEmpty()) {
        withdraw();
      } else {
        table.publish(nextEdition(Long.MAX_VALUE, Use.READ));
        long now = System.nanoTime();
        long passed = Math.min(now - lastBeat, Settling.MOST_SILENCE_PER_LOOK);
        lastBeat = now;
        inFlight.removeIf(write -> write.nanosLeft >= 0 && countDown(write, passed));
      }
    } catch (CisternException e) {
      noteFailure(e);
      LOG.debug("Cannot publish the writes in flight; the next heartbeat tries again", e);
    } finally {
      if (published != null) {
        scheduleBeat(HEARTBEAT.toNanos());
      }
      lock.unlock();
    }
  }

  /**
   * Time in which the server does not answer is not counted, since the write may be waiting too.
   */
  private static boolean countDown(Write write, long passed) {
    long left = write.nanosLeft;
    write.nanosLeft = Math.max(0, left - passed);
    return left == 0;
  }

  private void withdraw() {
    if (published != null) {
      table.withdraw(published);
      published = null;
    }
  }

  private void noteFailure(CisternException cause) {
    // One thread's interruption says nothing about the server.
    if (!Thread.currentThread().isInterrupted()) {
      failure = new Failure(cause, System.nanoTime());
    }
  }

  /** Returns the stamp up to which the chosen writes of this client are finished. */
  private long finished(Predicate<Write> chosen) {
    long finished = Long.MAX_VALUE;
    for (Write write : inFlight) {
      if (chosen.test(write)) {
        finished = Math.min(finished, write.stamp - 1);
      }
    }
    return finished;
  }

  private static boolean isOfRows(Write write) {
    return write.use == Use.ROWS;
  }

  /** Tells others that this client is done, unless HBase is slow to answer. */
  @Override
  public void close() {
    heart.execute(this::beat);
    heart.shutdown();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(heart, Duration.ofSeconds(2))) {
      heart.shutdownNow();
    }
  }
}
