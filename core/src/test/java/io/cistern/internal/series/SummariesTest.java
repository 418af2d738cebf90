package io.cistern.internal.series;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Cursor;
import io.cistern.Finding;
import io.cistern.container.Row;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.StoredRow;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import io.cistern.query.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SummariesTest extends SeriesFixture {
  private static final byte[] ROW = "READING_m42#2026-03".getBytes(UTF_8);

  private final AtomicInteger segmentsFetched = new AtomicInteger();
  private final AtomicInteger definitionsFetched = new AtomicInteger();
  private final StorageStore counted =
      MemoryStores.on(
          new ForwardingStorage(storage) {
            @Override
            public Cursor<StoredRow> scan(String table, RowScan scan) {
              AtomicInteger count =
                  table.equals(SeriesTable.NAME) ? segmentsFetched : definitionsFetched;
              return super.scan(table, scan)
                  .map(
                      row -> {
                        count.addAndGet(scan.cells().keysOnly() ? 0 : 1);
                        return row;
                      });
            }
          });

  @BeforeEach
  void loadHours() {
    load(false, IntStream.range(0, 100).mapToObj(i -> reading(i, i)).toArray(Reading[]::new));
  }

  @Test
  void sumsLastValuesAndFiltersThatNothingMeetsFetchNoSegment() {
    assertThat(ask("SELECT SUM(liters), LAST(liters) FROM READING_*"))
        .isEqualTo("[[4950.0, 99.0]]");
    assertThat(ask("SELECT MAX(liters) FROM READING_m42")).isEqualTo("[[99.0]]");
    assertThat(ask("SELECT * FROM READING_* WHERE liters > 99")).isEqualTo("[]");
    assertThat(segmentsFetched).hasValue(0);
    assertThat(ask("SELECT COUNT(*) FROM READING_* WHERE liters >= 99")).isEqualTo("[[1]]");
    assertThat(segmentsFetched).hasValue(1);
  }

  @Test
  void aSegmentIsFetchedOnceUntilItsRowChanges() {
    String query = "SELECT COUNT(*), SUM(liters) FROM READING_* WHERE liters >= 97";
    for (int run = 0; run < 3; run++) {
      assertThat(ask(query)).isEqualTo("[[3, 294.0]]");
    }
    assertThat(segmentsFetched).hasValue(1);

    // Another client swaps two values, which leaves the packed segment with the very same summary.
    load(true, reading(50, 98), reading(98, 50));
    assertThat(ask(query)).isEqualTo("[[3, 294.0]]");
    pack();
    for (int run = 0; run < 3; run++) {
      assertThat(ask("SELECT FIRST(liters) FROM READING_* WHERE liters >= 97"))
          .isEqualTo("[[98.0]]");
    }

    store.containers().drop(NAME);
    store.putTimeSeries(NAME, Reading.class);
    load(false, IntStream.range(0, 100).mapToObj(i -> reading(i, i + 1)).toArray(Reading[]::new));
    assertThat(ask(query)).isEqualTo("[[4, 394.0]]");
  }

  @Test
  void aLiveReadingAfterASummaryLeavesThatInUse() {
    store.timeSeries(NAME, Reading.class).put(reading(100, 0.5));
    String query = "SELECT SUM(liters), LAST(liters) FROM READING_*";
    assertThat(ask(query)).isEqualTo("[[4950.5, 0.5]]");
    assertThat(ask("EXPLAIN ANALYZE " + query))
        .contains("[rows read, 1]", "[rows from summaries, 100]");
  }

  @Test
  void aSampleOfManySeriesChoosesTheWayAndNotTheAnswer() {
    for (int n = 0; n < 520; n++) {
      int level = n;
      store
          .putTimeSeries("many" + n, Reading.class)
          .putAll(IntStream.range(0, 64).mapToObj(i -> reading(i, i == 9 ? level : 0)).toList());
    }
    assertThat(ask("SELECT COUNT(*) FROM many* WHERE liters >= 500")).isEqualTo("[[20]]");
    assertThat(segmentsFetched.getAndSet(0)).isEqualTo(20);
    assertThat(ask("SELECT COUNT(*) FROM many* WHERE liters >= 20")).isEqualTo("[[500]]");
    assertThat(segmentsFetched).hasValue(520);
  }

  @Test
  void aSegmentOfTheFirstReleaseGainsItsSummaryByOnePack() {
    rename(cells().get(0).name().replaceFirst(" import:\\S+", " import"));
    assertThat(ask("SELECT SUM(liters) FROM READING_*")).isEqualTo("[[4950.0]]");
    assertThat(segmentsFetched).hasValue(1);

    assertThat(pack().rows()).isEqualTo(1);
    assertThat(pack()).isEqualTo(Packer.Outcome.NONE);
    assertThat(ask("SELECT SUM(liters) FROM READING_*")).isEqualTo("[[4950.0]]");
    assertThat(segmentsFetched).hasValue(1);
    assertThat(findings()).isEmpty();
  }

  @Test
  void aDamagedSummaryIsPassedOverReportedAndMendedByPacking() {
    rename(cells().get(0).name().replaceFirst(" import:...", " import:AAA"));
    assertThat(ask("SELECT SUM(liters) FROM READING_*")).isEqualTo("[[4950.0]]");
    assertThat(findings()).singleElement().asString().contains("READING_m42#2026-03", "summary");
    pack();
    assertThat(findings()).isEmpty();
  }

  @Test
  void aLongListingIsKeptYetShowsAnotherClientsChangeAtOnce() {
    IntStream.range(0, 250).forEach(n -> store.putTimeSeries("READING_" + n, Reading.class));
    String count = "SELECT COUNT(*) FROM READING_*";
    // It is kept once the store has settled promptly, which a busy machine may put off.
    for (int tries = 0;
        tries < 50 && (tries == 0 || definitionsFetched.getAndSet(0) > 0);
        tries++) {
      ask(count);
    }
    assertThat(ask(count)).isEqualTo("[[100]]");
    assertThat(definitionsFetched).hasValue(0);

    store.putTimeSeries("reading_new", Reading.class).put(reading(1, 1));
    assertThat(ask(count)).isEqualTo("[[101]]");
    store.containers().drop(NAME);
    assertThat(ask(count)).isEqualTo("[[1]]");
  }

  private String ask(String query) {
    return Query.parse(query).run(counted).map(Row::values).toList().toString();
  }

  private void rename(String qualifier) {
    Cell old = cells().get(0);
    Cell renamed = new Cell(old.family(), qualifier.getBytes(UTF_8), old.timestamp(), old.value());
    storage.write(SeriesTable.NAME, List.of(new RowChange(ROW, List.of(renamed), List.of(old))));
  }

  private List<Finding> findings() {
    List<Finding> found = new ArrayList<>();
    store.series().check().check(List.of(store.catalog().get(NAME)), found::add);
    return found;
  }
}
