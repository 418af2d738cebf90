package io.cistern.datastream;

import io.cistern.CisternException;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.internal.number.Numbers;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Inputs of a formula for some instants, without nulls. Column 0 is the value. */
record FormulaInputs(long[] times, double[][] columns, int size, AppliedAnnotations applied) {
  static FormulaInputs of(Points points) {
    return new FormulaInputs(
        points.times(), new double[][] {points.values()}, points.size(), points.applied());
  }

  /** Takes the rows that have a value. Those must have every other column too. */
  static FormulaInputs of(Batch stored) {
    Vector value = stored.column(0);
    Batch batch =
        value.hasNulls()
            ? stored.select(
                IntStream.range(0, stored.size()).filter(i -> !value.isNull(i)).toArray())
            : stored;
    double[][] columns = new double[batch.columns().size()][];
    Arrays.setAll(columns, i -> doubles(batch, batch.column(i)));
    return new FormulaInputs(batch.times(), columns, batch.size(), AppliedAnnotations.NONE);
  }

  private static double[] doubles(Batch batch, Vector column) {
    double[] values = new double[batch.size()];
    if (column.hasNulls()) {
      int row = IntStream.range(0, values.length).filter(column::isNull).findFirst().orElseThrow();
      throw new CisternException(
          "Cannot apply a formula at %s: the column '%s' has no value there"
              .formatted(Nanos.toInstant(batch.time(row)), column.name()));
    }
    if (column.type() == ColumnType.DOUBLE) {
      long[] words = column.words();
      for (int row = 0; row < values.length; row++) {
        values[row] = Double.longBitsToDouble(words[row]);
      }
    } else {
      Arrays.setAll(values, row -> Numbers.get(column, row));
    }
    return values;
  }
}
