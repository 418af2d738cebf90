package io.cistern.internal.collection;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.ColumnType;
import io.cistern.column.Wkt;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.container.RowCollection;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.store.EveryType;
import io.cistern.internal.store.MemoryStores;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/**
 * The fixture lists the catalog, row, journal and index cells that format 1 wrote. It must open for
 * ever, so never write it again.
 */
class GoldenCollectionTest {
  record Valve(@RowKey String site, @RowKey int number, @Nullable String zone, Wkt place) {}

  private final MemoryStorage storage = new MemoryStorage();
  private final Store store = MemoryStores.on(storage);

  @Test
  void cellsOfEveryTypeStillRead() throws IOException {
    restore();
    assertThat(store.collection("TYPES").scan(KeyRange.ALL).toList())
        .isEqualTo(EveryType.rows(EveryType.schema(ColumnType.LONG), i -> i - 1L));
  }

  @Test
  void markersJournalAndIndexesStillRead() throws IOException {
    restore();
    RowCollection<Valve> valves = store.collection("VALVES", Valve.class);
    assertThat(valves.history(Key.of("mill lane", 4)))
        .extracting(version -> version.row().orElse(null))
        .containsExactly(valve("north"), valve(""), null, valve("south"));
    assertThat(valves.scanIndex("zone", KeyRange.ALL).toList()).containsExactly(valve("south"));
    assertThat(valves.scanIntersecting("place", Wkt.of("POINT (2 3)")).toList())
        .containsExactly(valve("south"));
  }

  private static Valve valve(String zone) {
    return new Valve("mill lane", 4, zone, Wkt.of("LINESTRING (1 2, 3 4)"));
  }

  private void restore() throws IOException {
    storage.createTable(Families.SHARED);
    storage.restore("golden/collections-1.tsv");
  }
}
