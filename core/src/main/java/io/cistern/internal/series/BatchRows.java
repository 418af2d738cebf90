package io.cistern.internal.series;

import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import io.cistern.internal.mapping.Binding;
import io.cistern.internal.mapping.RowMapping;
import io.cistern.internal.mapping.Values;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts between a time series' batches and rows of a class or of a generic schema. */
final class BatchRows<R> {
  private final RowMapping<R> mapping;
  private final List<String> columns = new ArrayList<>();

  /** Generic rows take the container's present columns, whatever they were when it was opened. */
  @SuppressWarnings("unchecked") // the rows of a generic mapping are Rows
  BatchRows(ContainerInfo series, RowMapping<R> mapping) {
    this.mapping =
        mapping.isGeneric() ? (RowMapping<R>) RowMapping.generic(series.schema()) : mapping;
    Schema schema = this.mapping.schema();
    Binding binding = Binding.of(schema, series);
    for (int i = 1; i < schema.size(); i++) {
      columns.add(series.schema().column(binding.storedIndex(i)).name());
    }
  }

  /** Returns the columns that a batch must have, in order. */
  List<String> columns() {
    return columns;
  }

  R get(Batch batch, int row) {
    @Nullable Object[] values = new Object[columns.size() + 1];
    values[0] = Nanos.toInstant(batch.time(row));
    for (int c = 0; c < columns.size(); c++) {
      values[c + 1] = batch.column(c).get(row);
    }
    return mapping.fromRow(mapping.schema().row(values));
  }

  Cursor<R> all(Batch batch, Order order) {
    int last = batch.size() - 1;
    return Cursor.of(IntStream.rangeClosed(0, last).iterator(), () -> {})
        .map(i -> get(batch, order == Order.ASCENDING ? i : last - i));
  }

  /** Checks rows, whose schemas may differ, and collects them under the container's names. */
  static Batch collect(ContainerInfo series, Iterable<Row> rows) {
    Batch batch = new Batch();
    Map<Schema, List<Vector>> targets = new HashMap<>();
    Schema stored = series.schema();
    for (Row row : rows) {
      List<Vector> vectors =
          targets.computeIfAbsent(row.schema(), schema -> vectorsFor(schema, series, batch));
      if (!(Values.check(series.name(), stored.column(0), row.get(0)) instanceof Instant time)) {
        throw new CisternException("Cannot put a reading without a time into " + series.name());
      }
      if (!Nanos.holds(time)) {
        throw WritePlanner.outOfRange(series.name(), time);
      }
      for (int c = 0; c < vectors.size(); c++) {
        Vector vector = vectors.get(c);
        vector.padTo(batch.size());
        Column column = stored.column(stored.indexOf(vector.name()));
        vector.add(Values.check(series.name(), column, row.get(c + 1)));
      }
      batch.addTime(Nanos.of(time));
    }
    batch.columns().forEach(vector -> vector.padTo(batch.size()));
    return batch;
  }

  private static List<Vector> vectorsFor(Schema given, ContainerInfo series, Batch batch) {
    Binding binding = Binding.of(given, series);
    List<Vector> vectors = new ArrayList<>();
    for (int i = 1; i < given.size(); i++) {
      Column column = series.schema().column(binding.storedIndex(i));
      Vector known = batch.find(column.name());
      vectors.add(known != null ? known : batch.addColumn(column.name(), column.type()));
    }
    return vectors;
  }
}
