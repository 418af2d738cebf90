package io.cistern.datastream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.Cursor;
import io.cistern.StorageException;
import io.cistern.TimeRange;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.ForwardingStorage;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.storage.StoredRow;
import io.cistern.internal.store.MemoryStores;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a read of a datastream asks of the storage, and what it does when that fails. */
class StorageUseTest {
  private static final int METERS = 300;

  record Reading(@RowKey Instant time, double liters) {}

  private final MemoryStorage storage = new MemoryStorage();
  private final List<String> annotationsRead = new ArrayList<>();
  private boolean seriesDown;

  private final Store store =
      MemoryStores.on(
          new ForwardingStorage(storage) {
            @Override
            public List<StoredRow> get(String table, List<byte[]> keys, CellQuery cells) {
              return super.get(table, keys, cells).stream().map(row -> watch(table, row)).toList();
            }

            @Override
            public Cursor<StoredRow> scan(String table, RowScan scan) {
              return super.scan(table, scan).map(row -> watch(table, row));
            }
          });
  private final Datastreams streams = Datastreams.open(store);

  private StoredRow watch(String table, StoredRow row) {
    if (seriesDown && table.equals("series")) {
      throw new StorageException("Cannot read the table series", new IOException());
    }
    String key = new String(row.key(), UTF_8);
    if (key.startsWith("ANNOTATIONS#")) {
      annotationsRead.add(key);
    }
    return row;
  }

  @Test
  void aReadLoadsOnlyTheAnnotationsOfItsMeter() {
    annotateEveryOtherMeter();
    Datastreams past = streams.asOf(store.now());
    annotationsRead.clear();

    assertThat(first(past, "M42#liters")).isEqualTo(420);
    assertThat(first(past, "M43#liters")).isEqualTo(10);

    assertThat(annotationsRead).containsExactly("ANNOTATIONS#a42");
    assertThat(IntStream.range(0, METERS))
        .allMatch(i -> past.isAnnotated("m" + i + "#LITERS") == (i % 2 == 0));
  }

  @Test
  void anAnnotationThatMovedToAnotherMeterIsFoundAtEachAsOfTime() {
    meter(1);
    meter(2);
    annotate("{id: a, datastreams: ['M1#liters'], evaluate: v * 2}");
    Instant before = store.now();
    annotate("{id: a, datastreams: ['M2#liters'], evaluate: v * 2}");

    assertThat(first(streams.asOf(before), "M1#liters")).isEqualTo(20);
    assertThat(first(streams.asOf(before), "M2#liters")).isEqualTo(10);
    assertThat(first(streams, "M1#liters")).isEqualTo(10);
    assertThat(first(streams, "M2#liters")).isEqualTo(20);
  }

  @Test
  void annotationsStoredWithoutTheIndexApplyBeforeAndAfterItIsBuilt() {
    meter(1);
    meter(2);
    annotate("{id: old, datastreams: ['M2#liters'], evaluate: v * 3}");
    Instant before = store.now();
    annotate("{id: old, datastreams: ['M1#liters'], evaluate: v * 2}");
    RowScan index =
        RowScan.of(List.of(RowRange.prefix("#ANNOTATIONS#".getBytes(UTF_8))), CellQuery.LATEST);
    storage.write("collections", storage.scan("collections", index).map(RowChange::erase).toList());
    storage.compact();

    assertThat(first(streams, "M1#liters")).isEqualTo(20);
    annotate("{id: new, datastreams: ['M1#liters'], evaluate: v + 1}");
    assertThat(first(streams, "M1#liters")).isEqualTo(21);
    assertThat(first(streams.asOf(before), "M2#liters")).isEqualTo(30);
  }

  @Test
  void anOutageOfTheStorageKeepsItsOwnType() {
    meter(1);
    annotate("{id: a, datastreams: ['M1#liters'], evaluate: v * 2}");
    seriesDown = true;

    assertThatThrownBy(() -> first(streams, "M1#liters")).isInstanceOf(StorageException.class);
  }

  private void annotateEveryOtherMeter() {
    IntStream.range(0, METERS).forEach(this::meter);
    annotate(
        IntStream.range(0, METERS)
            .filter(i -> i % 2 == 0)
            .mapToObj(
                i ->
                    "- {id: a%d, datastreams: ['M%d#liters'], evaluate: v * %d}".formatted(i, i, i))
            .collect(Collectors.joining("\n")));
  }

  private void meter(int number) {
    store.putTimeSeries("M" + number, Reading.class).put(new Reading(Instant.EPOCH, 10));
  }

  private void annotate(String yaml) {
    streams.putAnnotations(Definitions.annotations("a.yaml", yaml, () -> ZoneOffset.UTC));
  }

  private static double first(Datastreams view, String id) {
    return (Double)
        requireNonNull(
            view.read(DatastreamRead.of(id, TimeRange.ALL))
                .first()
                .orElseThrow()
                .toBatch()
                .column(0)
                .get(0));
  }
}
