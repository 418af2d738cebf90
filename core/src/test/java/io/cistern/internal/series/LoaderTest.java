package io.cistern.internal.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.container.SeriesLoader;
import io.cistern.container.SeriesWrite;
import io.cistern.container.TimeSeries;
import io.cistern.container.Version;
import io.cistern.internal.storage.Tokens;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoaderTest extends SeriesFixture {
  @Test
  void loadingTheSameReadingsAgainWritesNothing() {
    assertThat(load(false, reading(2, 2), reading(1, 1))).isEqualTo(new SeriesLoader.Counts(2, 0));
    assertThat(load(false, reading(1, 1), reading(2, 2))).isEqualTo(new SeriesLoader.Counts(0, 2));
    assertThat(load(true, reading(1, 1))).isEqualTo(new SeriesLoader.Counts(0, 1));
    assertThat(cells()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anOldFileNeverUndoesACorrectionUnlessItReplaces(boolean packed) {
    load(false, reading(1, 10));
    load(false, reading(1, 12));
    if (packed) {
      pack();
    }
    load(false, reading(1, 10));
    assertThat(all()).containsExactly(reading(1, 12));
    load(true, reading(1, 10));
    assertThat(all()).containsExactly(reading(1, 10));
    assertThat(series.history(hour(1)))
        .extracting(version -> version.row().orElseThrow().liters())
        .containsExactly(10.0, 12.0, 10.0);
  }

  @Test
  void repeatsWithinAFileCountOnceAndTheLastNewValueWins() {
    assertThat(load(false, reading(1, 1), reading(1, 1), reading(1, 5), reading(1, 1)))
        .isEqualTo(new SeriesLoader.Counts(2, 2));
    assertThat(all()).containsExactly(reading(1, 5));
  }

  @Test
  void aMissingValueReplacesNothing() {
    load(false, reading(1, 7));
    series.put(new Reading(hour(1), null, 60.5));
    assertThat(all()).containsExactly(new Reading(hour(1), 7.0, 60.5));
  }

  @Test
  void historyNamesTheImportAlsoAfterPacking() {
    SeriesLoader loader = store.newLoader(false);
    loader.write(writeOf(reading(1, 1)));
    series.put(reading(2, 2));
    pack();
    assertThat(series.history(hour(1))).extracting(Version::writer).containsExactly(loader.id());
  }

  @Test
  void numbersFromAFileFitANarrowerColumnOnlyIfNothingIsLost() {
    Schema whole =
        Schema.keyed(Column.of("time", ColumnType.TIMESTAMP), Column.of("liters", ColumnType.INT));
    TimeSeries<Row> pulses = store.putTimeSeries(ContainerInfo.timeSeries("pulses", whole));
    ContainerInfo asInFile = series.info().withName("pulses");
    store.write(List.of(new SeriesWrite(asInFile, writeOf(reading(1, 3)).get(0).readings())));
    assertThat(pulses.get(hour(1)).orElseThrow().get("liters")).isEqualTo(3);
    Batch fraction = writeOf(reading(2, 2.5)).get(0).readings();
    assertThatThrownBy(() -> store.write(List.of(new SeriesWrite(asInFile, fraction))))
        .hasMessageContainingAll("2.5", "liters", "pulses");
  }

  @Test
  void aBulkLoadCountsFromItsCommit() {
    BulkLoad bulk = store.series().bulkLoad(Tokens.random());
    bulk.loader(0, changes -> storage.write(SeriesTable.NAME, changes))
        .write(writeOf(reading(1, 1)));
    series.put(reading(1, 9));
    series.put(reading(2, 2));
    pack();
    Instant before = store.now();
    assertThat(all()).containsExactly(reading(1, 9), reading(2, 2));
    bulk.commit();
    assertThat(all()).containsExactly(reading(1, 1), reading(2, 2));
    pack();
    assertThat(series.asOf(before).get(hour(1))).contains(reading(1, 9));
  }

  @Test
  void anAbortedBulkLoadIsNeverSeenAndIsPackedAway() {
    BulkLoad bulk = store.series().bulkLoad(Tokens.random());
    bulk.loader(0, changes -> storage.write(SeriesTable.NAME, changes))
        .write(writeOf(reading(1, 1)));
    bulk.abort();
    assertThatThrownBy(bulk::commit).hasMessageContaining("it was aborted");
    assertThat(all()).isEmpty();
    pack();
    assertThat(cells()).isEmpty();
  }
}
