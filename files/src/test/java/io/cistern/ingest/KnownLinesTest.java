package io.cistern.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.TimeRange;
import io.cistern.container.Bucket;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.TimeSeries;
import io.cistern.ingest.readings.KnownLines;
import io.cistern.ingest.readings.LineProtocol;
import io.cistern.internal.series.FeedWrite;
import io.cistern.internal.series.JournalStores;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Sends the same random lines to one store by the quick way, and to another by the plain one. */
class KnownLinesTest {
  private static final int SEEDS = Integer.getInteger("cistern.seeds", 6);
  private static final int STEPS = 80;
  private static final int SENSORS = 16;
  private static final Instant NOW = Instant.parse("2026-03-31T20:00:00Z");

  /** With a sensor and a number. Their fields compete for the same names of columns. */
  private static final List<String> LINES =
      List.of(
          "water,sensor=m%d liters=%d.5,psi=60",
          "water,sensor=m%d psi=%d,liters=-0.0",
          "water,sensor=m%d liters=%d",
          "water,sensor=m%d,channel=rev liters=%d,ok=t",
          "water,channel=fwd,sensor=m%d liters=%d",
          "air,sensor=m%d psi=%di,note=\"a \\\"b\\\"\nc\"",
          "tank\\ level,id=%d deep\\ end=%de3");

  private static final List<String> ODD_LINES =
      List.of(
          "water,sensor=m%d liters=%di",
          "water,sensor=m%d liters=\"x%d\"",
          "water,sensor=M%d liters=%d",
          "water,sensor=m%d liters=%d,liters=2",
          "water,sensor=m%d liters=%d,psi",
          "# water,sensor=m%d liters=%d");

  private static final class Side {
    final MemoryStorage storage = new MemoryStorage();
    final StorageStore store;
    final KnownLines known;
    long now = NOW.toEpochMilli();

    Side(Function<MemoryStorage, StorageStore> open) {
      storage.setClock(() -> now);
      store = open.apply(storage);
      known = new KnownLines(store);
    }

    static Side plain() {
      return new Side(storage -> new StorageStore(storage, MemoryStores.NO_WAITING));
    }

    List<Rejection> fitAndWrite(String body) {
      LineProtocol.Parsed parsed =
          new LineProtocol()
              .parse(
                  SampleFiles.bytes(body),
                  Optional.of(TimeUnit.SECONDS),
                  NOW,
                  store.sensors(),
                  store.containers()::findAll);
      store.write(parsed.writes());
      return parsed.rejections();
    }

    boolean writeIfKnown(String body) {
      return feed(known.parse(SampleFiles.bytes(body), TimeUnit.SECONDS, NOW));
    }

    boolean lookUpAndWrite(String body) {
      return feed(known.lookUpAndParse(SampleFiles.bytes(body), TimeUnit.SECONDS, NOW));
    }

    private boolean feed(Optional<FeedWrite> write) {
      return !store.series().feed(write.stream().toList()).isEmpty();
    }
  }

  private int knownBodies;
  private int lookedUpBodies;
  private int journaledBodies;

  @Test
  void bothWaysStoreTheSame() {
    for (int seed = 0; seed < SEEDS; seed++) {
      run(seed);
    }
    assertThat(List.of(knownBodies, lookedUpBodies, journaledBodies))
        .allSatisfy(count -> assertThat(count).isGreaterThan(SEEDS * 3));
  }

  @Test
  void knownLinesFollowAChangeOfThePrefix() {
    Side side = Side.plain();
    String line = "water,sensor=m1 liters=1 1";
    side.fitAndWrite(line);
    assertThat(side.lookUpAndWrite(line)).isTrue();
    assertThat(side.writeIfKnown(line)).isTrue();

    side.store.catalog().setSensorPrefix("OTHER_");

    assertThat(side.writeIfKnown(line)).isFalse();
    assertThat(side.lookUpAndWrite(line)).isFalse();
  }

  private void run(int seed) {
    Random random = new Random(seed);
    Side plain = Side.plain();
    Side quick =
        seed % 3 == 0 ? Side.plain() : new Side(storage -> JournalStores.journaled(storage, 900));
    for (int step = 0; step < STEPS; step++) {
      plain.now += 1000;
      quick.now += 1000;
      if (random.nextInt(12) == 0) {
        long choices = random.nextLong();
        alter(plain.store, new Random(choices));
        alter(quick.store, new Random(choices));
      }
      String body = body(random);
      assertThat(send(quick, body)).as(body).isEqualTo(plain.fitAndWrite(body));
      if (step % 20 == 19) {
        assertThat(contents(quick.store))
            .as("seed %d, step %d", seed, step)
            .isEqualTo(contents(plain.store));
      }
    }
  }

  private List<Rejection> send(Side side, String body) {
    int batches = JournalStores.batches(side.storage).size();
    if (side.writeIfKnown(body)) {
      knownBodies++;
    } else if (side.lookUpAndWrite(body)) {
      lookedUpBodies++;
    } else {
      return side.fitAndWrite(body);
    }
    journaledBodies += JournalStores.batches(side.storage).size() > batches ? 1 : 0;
    return List.of();
  }

  /** The times are few, so that some repeat, and lie on both sides of a month's end. */
  private static String body(Random random) {
    StringBuilder body = new StringBuilder();
    for (int rounds = 1 + random.nextInt(3); rounds > 0; rounds--) {
      String line = LINES.get(random.nextInt(LINES.size()));
      for (int sensor = 0; sensor < SENSORS; sensor++) {
        boolean odd = random.nextInt(200) == 0;
        body.append(
            (odd ? ODD_LINES.get(random.nextInt(ODD_LINES.size())) : line)
                .formatted(sensor, random.nextInt(3)));
        int hour = random.nextInt(rounds == 3 ? 3 : 40);
        body.append(hour == 0 ? "" : " " + (NOW.getEpochSecond() + 3600L * hour)).append('\n');
      }
    }
    return body.toString();
  }

  private static void alter(StorageStore store, Random random) {
    String name = "READING_m" + random.nextInt(SENSORS);
    if (store.catalog().find(name).filter(it -> it.schema().indexOf("psi") > 0).isEmpty()) {
      return;
    }
    String newName = "psi" + random.nextInt();
    switch (random.nextInt(4)) {
      case 0 -> store.containers().drop(name);
      case 1 -> store.catalog().alter(name, old -> old.withoutColumn("psi"));
      case 2 -> store.catalog().alter(name, old -> old.withColumnRenamed("psi", newName));
      default -> store.catalog().alter(name, old -> old.withRowsNoLongerThan(Bucket.DAY));
    }
  }

  private static List<Object> contents(StorageStore store) {
    List<Object> contents = new ArrayList<>();
    for (ContainerInfo info : store.containers().list("").toList()) {
      contents.add(info);
      TimeSeries<Row> series = store.timeSeries(info.name());
      for (Row row : series.scan(TimeRange.ALL).toList()) {
        contents.add(row);
        series
            .history((Instant) row.get(0))
            .forEach(each -> contents.add(List.of(each.arrival().getEpochSecond(), each.row())));
      }
    }
    return contents;
  }
}
