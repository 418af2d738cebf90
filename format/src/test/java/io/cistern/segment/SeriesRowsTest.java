package io.cistern.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SeriesRowsTest {
  private static final long NEW = Long.MAX_VALUE;

  private final Random random = new Random(1);

  @Test
  void unstoredReadingsAreThoseThatAReplayFindsNew() {
    int partlyNew = 0;
    for (int trial = 0; trial < 5_000; trial++) {
      List<StoredSegment> segments = new ArrayList<>();
      for (int i = random.nextInt(2); i < 2; i++) {
        segments.add(stored(readings(random.nextInt(12)), i));
      }
      SeriesRows rows = new SeriesRows(List.of(new SeriesRow(segments)));
      Batch readings = readings(random.nextInt(12));
      Map<String, ColumnType> columns = RandomBatches.columnsOf(readings);

      Optional<Batch> unstored = rows.unstored(readings, columns);

      if (unstored.isPresent()) {
        VersionLog log =
            rows.replay(columns).add(readings, NEW, "new", random.nextBoolean()).build();
        Batch fresh =
            log.filter(entry -> log.arrival(entry) == NEW && log.isVersion(entry)).changes();
        assertThat(RandomBatches.exactly(unstored.get())).isEqualTo(RandomBatches.exactly(fresh));
        partlyNew += fresh.size() > 0 && fresh.size() < readings.size() ? 1 : 0;
      }
    }
    assertThat(partlyNew).isGreaterThan(200);
  }

  /** Returns readings as imported, or packed together with an earlier version. */
  private StoredSegment stored(Batch readings, int arrival) {
    if (random.nextBoolean()) {
      SegmentKey key = new SegmentKey(SegmentKey.Origin.IMPORT, "old", arrival);
      return new StoredSegment(key, arrival, Segment.encode(readings), null);
    }
    VersionLog log =
        new VersionLog.Builder(RandomBatches.columnsOf(readings))
            .add(readings((int) readings.time(0)), arrival, "older", true)
            .add(readings, arrival, "old", true)
            .buildWithConfirmations();
    SegmentKey key = new SegmentKey(SegmentKey.Origin.PACK, "pack", arrival);
    return new StoredSegment(key, arrival, log.encodeCurrent(), log.encodeHistory());
  }

  /** Returns a few readings whose values mostly depend on their times alone. */
  private Batch readings(int first) {
    Batch batch = new Batch();
    Vector number = batch.addColumn("number", ColumnType.LONG);
    Vector text = batch.addColumn("text", ColumnType.STRING);
    for (long time = first; time < first + 5; time += 1 + random.nextInt(2)) {
      batch.addTime(time);
      number.add(random.nextInt(8) == 0 ? null : random.nextInt(8) == 0 ? 0 : time);
      text.add(random.nextInt(8) == 0 ? null : "t" + time);
    }
    return batch;
  }
}
