package io.cistern.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.TimeRange;
import io.cistern.container.Store;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.ConditionalChange;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.store.MemoryStores;
import io.cistern.segment.SegmentKey;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Second attempts of a write, as this release and release 0.1.0 leave them. */
class RetriedWriteTest extends SeriesFixture {
  private static final byte[] ROW = (NAME + "#2026-03").getBytes(UTF_8);

  @Test
  void aRetryThatLandsAfterPackingAndCompactionChangesNothing() {
    series.put(reading(1, 999));
    RowChange retry = RowChange.put(ROW, cells());
    storage.settle();
    series.put(reading(1, 5));
    pack();
    storage.compact();

    storage.write(SeriesTable.NAME, List.of(retry));

    assertThat(all()).containsExactly(reading(1, 5));
    pack();
    assertThat(all()).containsExactly(reading(1, 5));
    assertThat(series.history(hour(1))).hasSize(2);
  }

  @Test
  void packingTakesBothCopiesThatTheOldReleaseLeft() {
    putAsTheOldReleaseDid(reading(1, 999), 1000, 2000);
    series.put(reading(1, 5));

    pack();

    assertThat(all()).containsExactly(reading(1, 5));
  }

  @Test
  void anOldCorrectionFromAfterAClockSteppedBackStillFollowsWhatWasPacked() {
    putAsTheOldReleaseDid(reading(1, 999), 5000);
    putAsTheOldReleaseDid(reading(2, 1), 5001);
    pack();

    putAsTheOldReleaseDid(reading(1, 5), 1000);

    assertThat(series.get(hour(1))).contains(reading(1, 5));
  }

  @Test
  void aRemovalWhoseReplyIsLostStillCountsItsReadings() {
    load(false, reading(1, 1), reading(2, 2), reading(3, 3));

    assertThat(losingFirstReply(() -> {}).timeSeries(NAME).remove(TimeRange.before(hour(3))))
        .isEqualTo(2);
  }

  @Test
  void aDropWhoseReplyIsLostSparesASuccessor() {
    losingFirstReply(
            () -> MemoryStores.on(storage).putTimeSeries(NAME, Reading.class).put(reading(1, 1)))
        .containers()
        .drop(NAME);

    assertThat(all()).containsExactly(reading(1, 1));
  }

  private Store losingFirstReply(Runnable beforeRetry) {
    return MemoryStores.on(
        new ForwardingStorage(storage) {
          private boolean lost;

          @Override
          public boolean[] writeIf(String table, List<ConditionalChange> changes) {
            if (!lost) {
              lost = true;
              super.writeIf(table, changes);
              beforeRetry.run();
            }
            return super.writeIf(table, changes);
          }
        });
  }

  /** Stores a segment without the plus in its qualifier, once for each attempt's stamp. */
  private void putAsTheOldReleaseDid(Reading reading, long... stamps) {
    RowWrite write = new WritePlanner(store.catalog()).plan(writeOf(reading)).get(0);
    Cell cell = new SegmentWriter(SegmentKey.Origin.PUT).put(List.of(write)).puts().get(0);
    for (long stamp : stamps) {
      Cell old =
          new Cell(
              cell.family(), cell.name().replace("+", "").getBytes(UTF_8), stamp, cell.value());
      storage.write(SeriesTable.NAME, List.of(RowChange.put(ROW, List.of(old))));
    }
  }
}
