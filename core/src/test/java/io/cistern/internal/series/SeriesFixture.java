package io.cistern.internal.series;

import io.cistern.Cursor;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.RowKey;
import io.cistern.container.SeriesLoader;
import io.cistern.container.SeriesWrite;
import io.cistern.container.TimeSeries;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.CellQuery;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.storage.RowRange;
import io.cistern.internal.storage.RowScan;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A store on a clock of its own, with one time series of litres and pressure. */
abstract class SeriesFixture {
  static final Instant MARCH = Instant.parse("2026-03-01T00:00:00Z");
  static final String NAME = "READING_m42";

  record Reading(@RowKey Instant time, Double liters, Double psi) {}

  final MemoryStorage storage = new MemoryStorage();
  final StorageStore store = MemoryStores.on(storage);
  final TimeSeries<Reading> series = store.putTimeSeries(NAME, Reading.class);

  static Instant hour(int hours) {
    return MARCH.plus(Duration.ofHours(hours));
  }

  static Reading reading(int hours, double liters) {
    return new Reading(hour(hours), liters, null);
  }

  List<SeriesWrite> writeOf(Reading... readings) {
    Batch batch = new Batch();
    Vector liters = batch.addColumn("liters", ColumnType.DOUBLE);
    Vector psi = batch.addColumn("psi", ColumnType.DOUBLE);
    for (Reading reading : readings) {
      batch.addTime(Nanos.of(reading.time()));
      liters.add(reading.liters());
      psi.add(reading.psi());
    }
    return List.of(new SeriesWrite(series.info(), batch));
  }

  SeriesLoader.Counts load(boolean replace, Reading... readings) {
    return store.newLoader(replace).write(writeOf(readings));
  }

  List<Reading> all() {
    return series.scan(TimeRange.ALL).toList();
  }

  List<Cell> cells() {
    return storage
        .scan(SeriesTable.NAME, RowScan.of(List.of(RowRange.ALL), CellQuery.LATEST))
        .flatMap(row -> Cursor.of(row.cells()))
        .toList();
  }

  Packer.Outcome pack() {
    return store.series().packer().packAll(RowRange.ALL);
  }
}
