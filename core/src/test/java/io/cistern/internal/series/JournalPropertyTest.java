package io.cistern.internal.series;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Bucket;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Nearest;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.container.SeriesLoader;
import io.cistern.container.SeriesRead;
import io.cistern.container.SeriesWrite;
import io.cistern.container.TimeSeries;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.Storage;
import io.cistern.internal.store.StorageStore;
import io.cistern.query.Query;
import io.cistern.query.QueryResult;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Does the same random things to a store that uses its journal and to one that does not, and
 * expects the same answers from both. {@code -Dcistern.seeds=N} makes a longer run.
 */
class JournalPropertyTest {
  private static final int SEEDS = Integer.getInteger("cistern.seeds", 6);
  private static final int STEPS = 60;
  private static final int SERIES = 6;
  private static final int INSTANTS = 24;
  private static final long STEP_MILLIS = 1000;

  /** Its counts are left out, since they take in expired readings until those are packed away. */
  private static final String EXPIRING = "s5";

  private static final Schema SCHEMA =
      Schema.keyed(
          Column.of("time", ColumnType.TIMESTAMP),
          Column.of("liters", ColumnType.DOUBLE),
          Column.of("note", ColumnType.STRING));
  private static final List<Query> QUERIES =
      Stream.of(
              "SELECT container, COUNT(*), SUM(liters), MAX(liters) FROM s* GROUP BY container ORDER BY 1",
              "SELECT SUM(liters) FROM s* GROUP BY DAY IN 'Europe/Madrid' ORDER BY 1",
              "SELECT COUNT(*) FROM s* WHERE liters > 1",
              "SELECT TIME_PREV(*, '2027-01-01T00:00:00Z') FROM s* ORDER BY container")
          .map(Query::parse)
          .toList();

  private int stepsWithPages;
  private int killedMoves;

  /** A store with two clients, on a clock that gives each step a second of its own. */
  private static final class Side {
    final MemoryStorage storage = new MemoryStorage();
    final JournalStores.Mortal mortal = new JournalStores.Mortal(storage);
    final List<StorageStore> clients;
    final List<String> imports = new ArrayList<>();
    long now = SeriesFixture.MARCH.plus(Duration.ofDays(100)).toEpochMilli();

    Side(Function<Storage, StorageStore> open) {
      storage.setClock(() -> now);
      clients = List.of(open.apply(mortal), open.apply(storage));
      IntStream.range(0, SERIES).forEach(n -> clients.get(0).putTimeSeries(info(n)));
    }
  }

  @Test
  void everyAnswerIsThatOfThePlainPath() {
    for (int seed = 0; seed < SEEDS; seed++) {
      run(seed);
    }
    assertThat(stepsWithPages).isGreaterThan(SEEDS * STEPS / 3);
    assertThat(killedMoves).isGreaterThan(SEEDS);
  }

  private void run(int seed) {
    Random random = new Random(seed);
    int pageValues = random.nextBoolean() ? 150 : 2000;
    Side plain = new Side(JournalStores::plain);
    Side journaled = new Side(storage -> JournalStores.journaled(storage, pageValues));
    for (int step = 1; step <= STEPS; step++) {
      long choices = random.nextLong();
      plain.now += STEP_MILLIS;
      journaled.now += STEP_MILLIS;
      String where = "seed " + seed + ", step " + step;
      assertThat(change(journaled, new Random(choices)))
          .as(where)
          .isEqualTo(change(plain, new Random(choices)));
      upkeep(journaled, random);
      assertThat(answers(journaled, step, new Random(choices)))
          .as(where)
          .isEqualTo(answers(plain, step, new Random(choices)));
    }
  }

  /** Makes one change, and returns what its caller is told. */
  private static Object change(Side side, Random random) {
    StorageStore store = side.clients.get(random.nextInt(2));
    int series = random.nextInt(SERIES);
    String name = info(series).name();
    switch (random.nextInt(24)) {
      case 0 -> {
        int from = random.nextInt(INSTANTS);
        long removed =
            store.timeSeries(name).remove(new TimeRange(instant(from), instant(from + 5)));
        return name.equals(EXPIRING) ? name : removed;
      }
      case 1 -> {
        store.containers().drop(name);
        store.putTimeSeries(info(series));
      }
      case 2, 3 -> {
        SeriesLoader loader = store.newLoader(random.nextInt(4) == 0);
        side.imports.add(loader.id());
        SeriesLoader.Counts counts = loader.write(List.of(write(series, 10, random)));
        return name.equals(EXPIRING) ? name : counts;
      }
      case 4 -> {
        if (!side.imports.isEmpty()) {
          String id = side.imports.get(random.nextInt(side.imports.size()));
          return store.series().revert(id, Instant.EPOCH).stream()
              .filter(each -> !each.container().equals(EXPIRING))
              .toList();
        }
      }
      case 5, 6, 7 -> store.write(List.of(write(series, 3, random)));
      case 8 -> {
        Duration age = Duration.ofDays(100 - random.nextInt(10));
        store.containers().setExpiry(EXPIRING, Optional.of(age));
      }
      case 9 -> {
        // Rows of several lengths are read an hour at a time, which is slow, so they are rare here.
        if (series == 0) {
          store.catalog().alter(name, old -> old.withRowsNoLongerThan(Bucket.DAY));
        }
      }
      default ->
          store.write(IntStream.range(0, SERIES).mapToObj(n -> write(n, 2, random)).toList());
    }
    return "done";
  }

  /** Does what changes no answer: moves, also killed ones, packing and compaction. */
  private void upkeep(Side side, Random random) {
    Packer packer = side.clients.get(0).series().packer();
    switch (random.nextInt(14)) {
      case 0 -> packer.settle();
      case 1, 2 ->
          killedMoves += side.mortal.killsAMove(random.nextInt(10), packer::settle) ? 1 : 0;
      case 3 -> packer.packAll(SeriesTable.rowsOf("s" + random.nextInt(SERIES)));
      case 4 -> {
        // A job's task packs up to a time that was settled long ago.
        List<byte[]> rows = packer.pending(List.of(RowRange.ALL), 1).flatMap(Cursor::of).toList();
        packer.pack(rows, side.now - random.nextInt(8) * STEP_MILLIS - 1);
      }
      case 5 -> side.storage.compact();
      default -> {}
    }
    stepsWithPages += JournalStores.batches(side.storage).isEmpty() ? 0 : 1;
  }

  private static List<Object> answers(Side side, int step, Random random) {
    StorageStore store = side.clients.get(random.nextInt(2));
    Instant past =
        Instant.ofEpochMilli(side.now - random.nextInt(Math.min(step, 10)) * STEP_MILLIS - 1);
    List<Object> answers = new ArrayList<>();
    List<SeriesRead> reads = new ArrayList<>();
    for (int n = 0; n < SERIES; n++) {
      TimeSeries<Row> series = store.timeSeries(info(n).name());
      Instant time = instant(random.nextInt(INSTANTS));
      answers.add(series.scan(TimeRange.ALL).toList());
      answers.add(series.asOf(past).scan(TimeRange.since(time), Order.DESCENDING).toList());
      answers.add(series.get(time));
      answers.add(series.nearest(time, Nearest.BEFORE));
      for (int i = 0; i < INSTANTS; i += 1 + random.nextInt(4)) {
        series
            .history(instant(i))
            .forEach(each -> answers.add(List.of(each.arrival().getEpochSecond(), each.row())));
      }
      reads.add(SeriesRead.of(info(n).name(), TimeRange.since(time)));
    }
    long[] counts = new long[SERIES];
    store.read(reads).forEach(chunk -> counts[chunk.index()] += chunk.readings().size());
    answers.add(Arrays.toString(counts));
    for (Query present : QUERIES) {
      for (Query query : List.of(present, present.asOf(past))) {
        try (QueryResult rows = query.run(store)) {
          rows.forEachRemaining(row -> answers.add(row.toString()));
        }
      }
    }
    List<Definition> all = store.catalog().list("").toList();
    store.series().check().check(all, answers::add);
    store.series().check().findOrphans(answers::add);
    return answers;
  }

  private static ContainerInfo info(int series) {
    return ContainerInfo.timeSeries("s" + series, SCHEMA);
  }

  /** The instants span two months, so as many rows. */
  private static Instant instant(int index) {
    return SeriesFixture.MARCH.plus(Duration.ofHours(40L * index));
  }

  /** Few values and few instants, so that repeats and corrections are common. */
  private static SeriesWrite write(int series, int most, Random random) {
    List<Integer> instants = new ArrayList<>(IntStream.range(0, INSTANTS).boxed().toList());
    Collections.shuffle(instants, random);
    Batch batch = new Batch();
    Vector liters = batch.addColumn("liters", ColumnType.DOUBLE);
    Vector note = batch.addColumn("note", ColumnType.STRING);
    for (int index : instants.subList(0, random.nextInt(1, most + 1))) {
      batch.addTime(Nanos.of(instant(random.nextInt(40) == 0 ? instants.get(0) : index)));
      liters.add(random.nextInt(6) == 0 ? null : (Object) (double) random.nextInt(3));
      note.add(random.nextInt(4) == 0 ? "n" + random.nextInt(2) : null);
    }
    return new SeriesWrite(info(series), batch);
  }
}
