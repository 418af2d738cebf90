package io.cistern.query;

import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.container.Schema;
import io.cistern.internal.query.term.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which columns to read from the series of one schema, and where a table's columns are in them. */
final class SeriesLayout {
  private final Table table;
  private final List<String> names = new ArrayList<>();
  private final int[] vectors;

  /** Lays out the given columns of the table in their order, leaving out those the schema lacks. */
  SeriesLayout(Table table, Schema schema, Collection<Integer> columns) {
    this.table = table;
    vectors = new int[table.columns().size()];
    Arrays.fill(vectors, -1);
    for (int column : columns) {
      int own = column > table.timeColumn() ? schema.indexOf(nameOf(column)) : -1;
      if (own > 0) {
        vectors[column] = names.size();
        names.add(schema.column(own).name());
      }
    }
  }

  List<String> names() {
    return names;
  }

  boolean has(int column) {
    return vectors[column] >= 0;
  }

  Rows rows(String container, Batch batch) {
    return new Readings(container, batch);
  }

  private String nameOf(int column) {
    return table.columns().get(column).name();
  }

  private final class Readings implements Rows {
    private final String container;
    private final Batch batch;
    private final @Nullable Vector[] numbers = new Vector[vectors.length];

    Readings(String container, Batch batch) {
      this.container = container;
      this.batch = batch;
      for (int column = 0; column < vectors.length; column++) {
        if (has(column) && batch.column(vectors[column]).type().isNumeric()) {
          numbers[column] = batch.column(vectors[column]);
        }
      }
    }

    @Override
    public int size() {
      return batch.size();
    }

    @Override
    public @Nullable Object get(int row, int column) {
      if (column <= table.timeColumn()) {
        return column == table.timeColumn() ? Nanos.toInstant(batch.time(row)) : container;
      }
      return has(column) ? batch.column(vectors[column]).get(row) : null;
    }

    @Override
    public @Nullable Vector numbers(int column) {
      return numbers[column];
    }

    @Override
    public long[] times() {
      return batch.times();
    }

    @Override
    public Rows select(int[] rows) {
      return new Readings(container, batch.select(rows));
    }
  }
}
