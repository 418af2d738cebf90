package io.cistern.faults.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.container.RowKey;
import io.cistern.container.Store;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** One row that rival clients add to. An update applies once, or at most once if it failed. */
final class Counter implements Workers.Step {
  private static final String NAME = "COUNTER";

  record Count(@RowKey String id, int value) {}

  private final AtomicInteger begun = new AtomicInteger();
  private final AtomicInteger acknowledged = new AtomicInteger();
  private final AtomicInteger highestSeen = new AtomicInteger();

  Counter(Store store) {
    store.putCollection(NAME, Count.class).put(new Count(NAME, 0));
  }

  @Override
  public void take(Store client, Random random) {
    int least = Math.max(highestSeen.get(), acknowledged.get()) + 1;
    begun.incrementAndGet();
    int value =
        client
            .collection(NAME, Count.class)
            .update(NAME, row -> row.map(count -> new Count(NAME, count.value() + 1)))
            .orElseThrow()
            .value();
    assertThat(value).isBetween(least, begun.get());
    acknowledged.incrementAndGet();
    highestSeen.accumulateAndGet(value, Math::max);
  }
}
