package io.cistern.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.cistern.container.Store;
import io.cistern.testing.Cli;
import io.cistern.testing.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills the embedded store or the client at random moments of import, pack and billing, beside a
 * live feed, and then runs the command again. {@code -Dcistern.kills=N} makes a longer run.
 */
@Tag("slow")
class KillTest {
  private static final int KILLS = Integer.getInteger("cistern.kills", 6);
  private static final int METERS = 400;
  private static final String STORMY = "stormy";

  private final Random random = new Random(Long.getLong("cistern.seed", 1));
  private final Multiset<String> kills = TreeMultiset.create();
  private final Feed feed = new Feed();

  /** How long each command was last seen to take, in a process of its own and in this one. */
  private final Map<String, Long> millis = new HashMap<>();

  private Host host;

  @AfterEach
  void stop() {
    feed.close();
    host.close();
  }

  @Test
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void nothingAcknowledgedIsLostAndBillsAreThoseOfAnUndisturbedRun(@TempDir Path folder)
      throws Exception {
    host = new Host(folder.resolve("store"), folder.resolve("messages"));
    Cli calm = host.cli("calm");
    Cli stormy = host.cli(STORMY);
    List<Month> months = new ArrayList<>();
    while (kills.size() < KILLS) {
      Month month = Month.write(folder, months.size(), METERS);
      if (months.isEmpty()) {
        month.addAccounts(calm);
        month.addAccounts(stormy);
      }
      String expected = month.undisturbed(calm);
      boolean storeFirst = months.size() % 2 == 0;
      months.add(month);
      interrupt(storeFirst, month.importing());
      again(month.importing());
      interrupt(!storeFirst, "pack");
      again("pack");
      interrupt(storeFirst, month.billing());
      try (Store store = host.open(STORMY)) {
        month.assertWholeOrAbsent(store);
        assertThat(again(month.billing()).out()).isEqualTo(expected);
        assertThat(month.assertWholeOrAbsent(store)).isTrue();
        feed.assertStored(store);
      }
    }
    try (Store store = host.open(STORMY)) {
      long imported = months.stream().mapToLong(month -> month.assertStored(store)).sum();
      System.out.printf(
          "%d kills %s; none lost of %d readings imported and %d fed%n",
          kills.size(), kills, imported, feed.assertStored(store));
    }
    stormy.run("verify").ok();
  }

  private Outcome again(Object... command) {
    Stopwatch watch = Stopwatch.createStarted();
    Outcome outcome = host.cli(STORMY).run(command).ok();
    millis.putIfAbsent("store in " + command[0], watch.elapsed().toMillis());
    return outcome;
  }

  /** Runs a command and kills the store or the command. It counts if the command had not ended. */
  private void interrupt(boolean killStore, Object... command) throws Exception {
    String kind = (killStore ? "store in " : "client in ") + command[0];
    try (Store store = host.open(STORMY)) {
      feed.resume(store);
      Process client = killStore ? null : start(command);
      CompletableFuture<?> run =
          killStore
              ? CompletableFuture.runAsync(
                  () -> endsClearly(command), task -> new Thread(task).start())
              : client.onExit();
      // A client spends its first half on starting the JVM and connecting.
      long usual = millis.getOrDefault(kind, killStore ? 600L : 5000L);
      long delay = (long) (usual * random.nextDouble(killStore ? 0.1 : 0.5, 1));
      Stopwatch watch = Stopwatch.createStarted();
      try {
        run.get(delay, TimeUnit.MILLISECONDS);
        millis.put(kind, watch.elapsed().toMillis());
      } catch (TimeoutException e) {
        kills.add(kind);
        // Reach later moments next time, until a command ends first and sets the measure again.
        millis.put(kind, usual + usual / 8);
        if (killStore) {
          host.kill();
          feed.stopSoon();
          host.start();
        } else {
          client.destroyForcibly();
        }
      }
      run.join();
      feed.pause();
    }
  }

  private Process start(Object... command) throws IOException {
    return host.cli(STORMY)
        .process(command)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  private void endsClearly(Object... command) {
    Outcome outcome = host.cli(STORMY).run(command);
    assertThat(outcome.status()).as(outcome.err()).isIn(0, 1);
    assertThat(outcome.err()).doesNotContain("\tat ");
  }
}
