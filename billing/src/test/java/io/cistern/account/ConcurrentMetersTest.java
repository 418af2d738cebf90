package io.cistern.account;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConcurrentMetersTest {
  private static final int WRITERS = 4;

  @Test
  void importsAtOnceKeepEachOthersLinks() {
    // A pause between each read and the write that follows it lets the others read too.
    Storage slow =
        new ForwardingStorage(new MemoryStorage()) {
          @Override
          public void write(String table, List<RowChange> changes) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
            super.write(table, changes);
          }
        };
    Meters meters = new Meters(new StorageStore(slow, MemoryStores.NO_WAITING));
    meters.putAll(List.of(link(0)));
    IntStream.rangeClosed(1, WRITERS)
        .mapToObj(
            year ->
                CompletableFuture.runAsync(
                    () -> meters.putAll(List.of(link(year))), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(meters.ofSensor("m"))
        .extracting(Meter::accountId)
        .containsExactlyInAnyOrder("A0", "A1", "A2", "A3", "A4");
  }

  private static Meter link(int year) {
    return Meter.parse(
        Map.of(
            "sensor_id",
            "m",
            "account_id",
            "A" + year,
            "from",
            (2020 + year) + "-01-01",
            "to",
            (2021 + year) + "-01-01"));
  }
}
