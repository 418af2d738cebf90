package io.cistern.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.Wkt;
import io.cistern.container.Key;
import io.cistern.container.RowCollection;
import io.cistern.container.RowKey;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CollectionQueryTest extends QueryFixture {
  record Site(
      @RowKey String town,
      @RowKey int number,
      @Nullable String zone,
      @Nullable Float depth,
      String[] sensors,
      Wkt place) {}

  private RowCollection<Site> sites;

  @BeforeEach
  void putSites() {
    sites = store.putCollection("sites", Site.class);
    for (int i = 0; i < 30; i++) {
      sites.put(
          new Site(
              List.of("Alba", "Albion", "Brook").get(i / 10),
              i % 10,
              "z" + i % 5,
              i == 0 ? null : i / 10f,
              new String[] {"m" + i},
              Wkt.of("POINT (" + i + " 1)")));
    }
    sites.createIndex("by_zone", "zone", "depth");
    sites.createIndex("by_place", "place");
  }

  private void assertReads(String where, String access, int read, int returned) {
    assertThat(answer("EXPLAIN ANALYZE SELECT * FROM sites WHERE " + where))
        .startsWith("read " + access)
        .endsWith("rows read " + read + " | rows returned " + returned);
  }

  @Test
  void conditionsOnTheKeyNarrowTheScan() {
    assertReads("town = 'Alba' AND number IN (1, 2, 77)", "key lookup 3 values", 2, 2);
    assertReads("town = 'Alba' AND number > 7", "key range ('Alba' / 7, 'Alba']", 2, 2);
    assertReads("town LIKE 'Alb%n'", "key range ['Alb', 'Alc')", 20, 10);
    assertReads("town = 'Alba' OR town >= 'B'", "key range 2 ranges", 20, 20);
    assertReads("town = 'Alba' AND number < 1e30 AND number > 7.5", "key range", 3, 2);
    assertReads("town = 'Alba' AND town = 'Brook'", "key range 0 values", 0, 0);
    assertReads("number = 3", "full scan", 30, 3);
  }

  @Test
  void conditionsOnIndexedColumnsUseTheIndex() {
    assertReads("zone = 'z1' AND depth <= 1.1", "index by_zone", 3, 3);
    assertReads("ST_MBRIntersects(place, 'LINESTRING (2 0, 4 2)')", "index by_place", 3, 3);
  }

  @Test
  void anIndexLosesNoRowWhoseLaterColumnIsNull() {
    assertThat(answer("SELECT COUNT(*) FROM sites WHERE zone = 'z0'")).isEqualTo("6");
  }

  @Test
  void thePastIsNotReadThroughAnIndex() {
    Instant before = store.now();
    storage.setClock(() -> before.toEpochMilli() + 60_000);
    sites.remove(Key.of("Alba", 1));
    Query query = Query.parse("SELECT COUNT(*) FROM sites WHERE zone = 'z1' AND depth > 0");
    assertThat(answer(query)).isEqualTo("5");
    assertThat(answer(query.asOf(before))).isEqualTo("6");
  }

  @Test
  void readsArraysAndFloatsAsWritten() {
    assertThat(
            answer(
                "SELECT depth, ARRAY_LENGTH(sensors), ELEMENT(0, sensors), ELEMENT(1, sensors)"
                    + " FROM sites WHERE depth = 0.1"))
        .isEqualTo("0.1 1 m1 null");
  }

  @Test
  void groupsByAliasAndFiltersGroups() {
    assertThat(
            answer(
                "SELECT LOWER(town) t, SUM(depth) AS total FROM sites GROUP BY t HAVING total > 5"
                    + " ORDER BY total DESC"))
        .isEqualTo("brook 24.5 | albion 14.5");
  }

  @Test
  void findsBothZerosInAKey() {
    record Level(@RowKey double height) {}
    store
        .putCollection("levels", Level.class)
        .putAll(List.of(new Level(-1), new Level(-0.0), new Level(1)));
    assertThat(answer("SELECT COUNT(*) FROM levels WHERE height = 0")).isEqualTo("1");
    assertThat(answer("SELECT COUNT(*) FROM levels WHERE height >= 0")).isEqualTo("2");
    assertThat(answer("SELECT COUNT(*) FROM levels WHERE height < 0")).isEqualTo("1");
  }
}
