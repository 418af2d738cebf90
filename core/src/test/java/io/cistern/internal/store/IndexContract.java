package io.cistern.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.Wkt;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.container.RowCollection;
import io.cistern.container.RowKey;
import io.cistern.internal.mapping.Geometries;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.locationtech.jts.geom.Envelope;

/** Secondary and bounding-box indexes. */
public abstract class IndexContract extends Contract {
  record Turns(@RowKey String id, @Nullable Integer turns) {}

  record Parcel(@RowKey int id, @Nullable Wkt outline) {}

  @Test
  protected void anIndexCoversEarlierRowsAndFollowsEveryChange() {
    RowCollection<Valve> valves = valves();
    RowCollection<Valve> theirs = other().collection(name, Valve.class);
    theirs.putAll(
        List.of(new Valve("a", "north", 9), new Valve("b", "south", 2), new Valve("c", null, 3)));
    valves.createIndex("by zone", "ZONE");
    valves.createIndex("by zone", "zone");
    Instant before = store().now();

    theirs.put(new Valve("a", "west", 9));
    theirs.putIfAbsent(new Valve("d", "north", 1));
    theirs.remove("b");
    other().collection(name, Turns.class).put(new Turns("d", 5));

    assertThat(valves.scanIndex("BY ZONE", KeyRange.ALL).toList())
        .containsExactly(new Valve("d", "north", 5), new Valve("a", "west", 9));
    assertThat(ids(valves.scanIndex("by zone", KeyRange.prefix("no")))).containsExactly("d");
    assertThat(ids(valves.asOf(before).scanIndex("by zone", KeyRange.between("a", "t"))))
        .containsExactly("a", "b");
    assertRefused(() -> valves.createIndex("by zone", "turns"), name, "it exists");
    assertRefused(() -> store().containers().dropColumn(name, "zone"), name, "by zone");

    valves.dropIndex("by zone");
    assertRefused(() -> theirs.scanIndex("by zone", KeyRange.ALL), name, "by zone");
  }

  @Test
  protected void aCompositeIndexFollowsAWriteOfOnlySomeOfItsColumns() {
    RowCollection<Valve> valves = valves();
    valves.createIndex("both", "zone", "turns");
    valves.putAll(
        List.of(
            new Valve("a", "north", 10),
            new Valve("b", "north", 2),
            new Valve("c", "north", null)));
    store().collection(name, Turns.class).put(new Turns("a", -1));

    assertThat(ids(valves.scanIndex("both", KeyRange.equalTo("north"))))
        .containsExactly("c", "a", "b");
    assertThat(ids(valves.scanIndex("both", KeyRange.between("north", Key.of("north", 2)))))
        .containsExactly("a");
    assertThat(ids(valves.scanIndex("both", KeyRange.equalTo(Key.of("north", 10))))).isEmpty();
  }

  @Test
  protected void aBoundingBoxIndexFindsWhatAPlainSearchFinds() {
    RowCollection<Parcel> parcels = store().putCollection(name, Parcel.class);
    parcels.createIndex("where", "outline");
    Random random = new Random(7);
    List<Parcel> all = new ArrayList<>();
    IntStream.range(0, 300).forEach(i -> all.add(new Parcel(i, shape(random))));
    parcels.putAll(all);
    parcels.putAll(List.of(new Parcel(-1, null), new Parcel(-2, Wkt.of("POINT EMPTY"))));

    for (int i = 0; i < 15; i++) {
      Wkt area = shape(random);
      Envelope box = Geometries.bounds(area);
      assertThat(parcels.scanIntersecting("where", area).toList())
          .containsExactlyInAnyOrderElementsOf(
              all.stream()
                  .filter(
                      p -> p.outline() != null && Geometries.bounds(p.outline()).intersects(box))
                  .toList());
    }
    assertRefused(() -> parcels.scanIndex("where", KeyRange.ALL), name, "geometry");
    assertRefused(() -> parcels.createIndex("mixed", "id", "outline"), name, "scalar");
  }

  /** Whole coordinates make many boxes that only just touch. */
  private static Wkt shape(Random random) {
    int x = random.nextInt(-20, 20);
    int y = random.nextInt(-20, 20);
    int width = random.nextInt(1 << random.nextInt(7));
    return Wkt.of(
        "LINESTRING (" + x + " " + y + ", " + (x + width) + " " + (y + random.nextInt(9)) + ")");
  }
}
