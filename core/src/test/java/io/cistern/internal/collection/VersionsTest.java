package io.cistern.internal.collection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.container.ContainerInfo;
import io.cistern.container.RowCollection;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.internal.mapping.RowMapping;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.store.MemoryStores;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Versions under a clock that the test sets. */
class VersionsTest {
  record Pair(@RowKey String id, @Nullable Integer a, @Nullable Integer b) {}

  record OnlyA(@RowKey String id, int a) {}

  private final MemoryStorage storage = new MemoryStorage();
  private final Store store = MemoryStores.on(storage);
  private final AtomicLong clock = new AtomicLong(1);

  private RowCollection<Pair> create(int versions) {
    storage.setClock(clock::get);
    store.putCollection(
        ContainerInfo.collection("C", RowMapping.of(Pair.class).schema()).withVersions(versions));
    return store.collection("C", Pair.class);
  }

  @Test
  void writesInOneMillisecondAllStayWhereEveryVersionIsKept() {
    RowCollection<Pair> mine = create(ContainerInfo.ALL_VERSIONS);
    RowCollection<OnlyA> theirs = MemoryStores.on(storage).collection("C", OnlyA.class);
    mine.put(new Pair("k", 1, 1));
    theirs.put(new OnlyA("k", 2));
    mine.remove("k");
    theirs.put(new OnlyA("k", 3));
    storage.compact();

    assertThat(mine.history("k"))
        .extracting(version -> version.row().orElse(null))
        .containsExactly(new Pair("k", 1, 1), new Pair("k", 2, 1), null, new Pair("k", 3, null));
    assertThat(mine.asOf(Instant.ofEpochMilli(1)).get("k")).contains(new Pair("k", 3, null));
  }

  @Test
  void aPutInTheMillisecondOfARemovalIsVisible() {
    RowCollection<Pair> rows = create(3);
    rows.put(new Pair("k", 1, 1));
    rows.remove("k");
    store.collection("C", OnlyA.class).put(new OnlyA("k", 2));
    assertThat(rows.get("k")).contains(new Pair("k", 2, null));
  }

  @Test
  void raisingTheCountKeepsWhatWasThereAndBringsNothingBack() {
    RowCollection<Pair> rows = create(3);
    for (int i = 1; i <= 7; i++) {
      if (i == 5) {
        store.containers().setVersions("C", 50);
        assertThat(rows.history("k")).hasSize(3);
      }
      clock.set(i);
      rows.put(new Pair("k", i, i));
    }
    assertThat(rows.history("k"))
        .extracting(v -> v.arrival().toEpochMilli())
        .containsExactly(2L, 3L, 4L, 5L, 6L, 7L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void whateverTheCountHasBeenAReadOfThePastIsRightOrRefused(int seed) {
    Random random = new Random(seed);
    int[] counts = {1, 3, 3, 5, 100, ContainerInfo.ALL_VERSIONS, ContainerInfo.ALL_VERSIONS};
    RowCollection<Pair> rows = create(3);
    List<Pair> truth = new ArrayList<>();
    Integer b = null;
    int pace = seed % 2 == 0 ? 4 : 90;
    for (int time = 0; time < 250; time++) {
      clock.set(time);
      if (random.nextInt(pace) == 0) {
        store.containers().setVersions("C", counts[random.nextInt(counts.length)]);
      }
      if (random.nextInt(5) == 0) {
        b = time;
        rows.put(new Pair("k", time, b));
      } else {
        store.collection("C", OnlyA.class).put(new OnlyA("k", time));
      }
      truth.add(new Pair("k", time, b));
      if (time % 5 == 0) {
        storage.compact();
        List<Pair> kept = rows.history("k").stream().flatMap(v -> v.row().stream()).toList();
        int first = truth.size() - kept.size();
        assertThat(kept).isNotEmpty().isEqualTo(truth.subList(first, truth.size()));
        if (first > 0) {
          assertThatThrownBy(() -> rows.asOf(Instant.ofEpochMilli(first - 1L)).get("k"))
              .hasMessageContaining("all later");
        }
      }
    }
  }
}
