package io.cistern.faults.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.cistern.CisternException;
import io.cistern.CorruptStoreException;
import io.cistern.NotFoundException;
import io.cistern.container.Store;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Threads that each repeat one step. A step may end in an error that tells of trouble in the store;
 * a wrong answer or any other error fails the test.
 */
final class Workers implements AutoCloseable {
  interface Step {
    void take(Store client, Random random) throws Exception;
  }

  /** A command or a request that said that it had failed. */
  static final class Failed extends CisternException {
    Failed(String message) {
      super(message, new IOException(message));
    }
  }

  private final Clients clients;
  private final Random seeds;
  private final List<Thread> threads = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final Multiset<String> successes = ConcurrentHashMultiset.create();
  private final Multiset<String> errors = ConcurrentHashMultiset.create();
  private final Multiset<String> messages = ConcurrentHashMultiset.create();
  private final Queue<AssertionError> failures = new ConcurrentLinkedQueue<>();
  private volatile boolean stopping;

  Workers(Clients clients, long seed) {
    this.clients = clients;
    this.seeds = new Random(seed);
  }

  /** Returns the outcome of a command that succeeded. Any status but 0 and 1 is wrong. */
  static Outcome succeeded(Outcome outcome) {
    assertThat(outcome.err()).doesNotContain("\tat ", "damaged", "unexpected", "does not exist");
    if (outcome.status() == 1) {
      throw new Failed(outcome.err().substring(Math.max(0, outcome.err().indexOf("Cannot"))));
    }
    return outcome.ok();
  }

  void start(String name, Duration rest, Step step) {
    Random random = new Random(seeds.nextLong());
    Thread thread = new Thread(() -> repeat(name, rest, step, random), name);
    thread.setDaemon(true);
    threads.add(thread);
    names.add(name);
    thread.start();
  }

  private void repeat(String name, Duration rest, Step step, Random random) {
    try {
      // Ending on a success leaves no write open, and shows that the work recovers.
      for (boolean succeeded = false; !stopping || !succeeded; ) {
        Thread.sleep(random.nextLong(2 * rest.toMillis()));
        succeeded = attempt(step, random);
        (succeeded ? successes : errors).add(name);
      }
    } catch (Exception | Error e) {
      failures.add(new AssertionError(name + ": " + e.getMessage(), e));
    }
  }

  private boolean attempt(Step step, Random random) throws Exception {
    Store client = clients.any(random);
    try {
      step.take(client, random);
      return true;
    } catch (RuntimeException e) {
      boolean trouble =
          e instanceof CisternException own
              && own.isStoreSide()
              && !(own instanceof CorruptStoreException || own instanceof NotFoundException);
      if (!trouble && !clients.isCutOff(client)) {
        throw e;
      }
      messages.add(String.valueOf(e.getMessage()).strip().replaceAll("\\w*\\d\\w*", "N"));
      return false;
    }
  }

  /** Fails if any worker has. */
  void check() {
    AssertionError first = failures.poll();
    if (first != null) {
      failures.forEach(first::addSuppressed);
      throw first;
    }
  }

  /** Lets each worker go on until it has succeeded once more. */
  void finish() throws InterruptedException {
    stopping = true;
    for (Thread thread : threads) {
      thread.join(Duration.ofMinutes(3).toMillis());
      check();
      assertThat(thread.isAlive())
          .as("%s is stuck, after %s", thread.getName(), messages)
          .isFalse();
    }
  }

  String report() {
    StringBuilder report = new StringBuilder();
    for (String name : new TreeSet<>(names)) {
      report.append(
          "%7d %s, and %d errors%n".formatted(successes.count(name), name, errors.count(name)));
    }
    messages.forEachEntry(
        (message, count) -> report.append("%7d times: %s%n".formatted(count, message)));
    return report.toString();
  }

  @Override
  public void close() {
    stopping = true;
    threads.forEach(Thread::interrupt);
  }
}
