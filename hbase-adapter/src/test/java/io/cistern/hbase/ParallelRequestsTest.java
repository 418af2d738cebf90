package io.cistern.hbase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.CisternException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelRequestsTest {
  private final List<Integer> items = IntStream.range(0, 500).boxed().toList();

  @Test
  void eachItemIsDoneOnce() {
    List<Integer> done = Collections.synchronizedList(new ArrayList<>());
    try (ParallelRequests requests = new ParallelRequests()) {
      requests.forEach(items, 4, done::add);
    }
    assertThat(done).containsExactlyInAnyOrderElementsOf(items);
  }

  @Test
  void aFailureIsThrownOnlyWhenNothingIsInFlight() {
    AtomicInteger inFlight = new AtomicInteger();
    try (ParallelRequests requests = new ParallelRequests()) {
      assertThatThrownBy(
              () ->
                  requests.forEach(
                      items,
                      4,
                      item -> {
                        if (item == 8) {
                          throw new CisternException("refused");
                        }
                        inFlight.incrementAndGet();
                        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
                        inFlight.decrementAndGet();
                      }))
          .hasMessage("refused");
    }
    assertThat(inFlight).hasValue(0);
  }
}
