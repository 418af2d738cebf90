package io.cistern.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.TimeRange;
import io.cistern.UnavailableException;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** A live feed that goes on through faults, and remembers which writes were acknowledged. */
final class Feed implements AutoCloseable {
  private static final int SENSORS = 20;
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  record Reading(@RowKey Instant time, double liters) {}

  private final BitSet acknowledged = new BitSet();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final AtomicBoolean feeding = new AtomicBoolean();
  private Future<?> running = CompletableFuture.completedFuture(null);
  private int nextSlot;

  /** Feeds until {@link #pause}. A write that fails is not tried again, and may have applied. */
  void resume(Store store) {
    IntStream.range(0, SENSORS).forEach(n -> store.putTimeSeries("FEED_" + n, Reading.class));
    feeding.set(true);
    running =
        thread.submit(
            () -> {
              do {
                int slot = nextSlot++;
                Map<String, List<Reading>> rows = new HashMap<>();
                IntStream.range(0, SENSORS)
                    .forEach(n -> rows.put("FEED_" + n, List.of(at(slot, n))));
                try {
                  store.putAll(rows);
                  acknowledged.set(slot);
                } catch (UnavailableException e) {
                  acknowledged.clear(slot);
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
              } while (feeding.get());
            });
  }

  /** Makes the write that is under way the last. */
  void stopSoon() {
    feeding.set(false);
  }

  void pause() {
    stopSoon();
    Futures.getUnchecked(running);
  }

  /** Returns how many readings were acknowledged, having checked that the store has them all. */
  long assertStored(Store store) {
    for (int sensor = 0; sensor < SENSORS; sensor++) {
      BitSet lost = (BitSet) acknowledged.clone();
      for (Reading found :
          store.timeSeries("FEED_" + sensor, Reading.class).scan(TimeRange.ALL).toList()) {
        int slot = (int) Duration.between(START, found.time()).toMinutes();
        assertThat(found).isEqualTo(at(slot, sensor));
        lost.clear(slot);
      }
      assertThat(lost.stream()).as("acknowledged slots that FEED_%d lacks", sensor).isEmpty();
    }
    assertThat(acknowledged.cardinality()).isPositive();
    return (long) SENSORS * acknowledged.cardinality();
  }

  @Override
  public void close() {
    stopSoon();
    thread.shutdownNow();
  }

  private static Reading at(int slot, int sensor) {
    return new Reading(START.plus(Duration.ofMinutes(slot)), (slot * SENSORS + sensor) / 10.0);
  }
}
