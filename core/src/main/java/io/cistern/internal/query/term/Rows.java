package io.cistern.internal.query.term;

import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.segment.ColumnSketch;
import io.cistern.segment.DecimalColumn;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Some rows that terms are evaluated on: a batch of readings, or one row of anything else. */
public interface Rows {
  int size();

  @Nullable Object get(int row, int column);

  /** Returns a column of numbers as it is stored, if it is at hand in that form. */
  default @Nullable Vector numbers(int column) {
    return null;
  }

  /** Returns the times of readings, in {@link Nanos}. Other rows have time 0. */
  default long[] times() {
    return new long[size()];
  }

  /** Returns one of the {@link #times()}. */
  default long time(int row) {
    return 0;
  }

  /** Returns the first row from one on that is at or after a time, or the size. Times must rise. */
  default int firstAtOrAfter(int from, long nanos) {
    int low = from;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (time(middle) < nanos) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns a column of numbers as whole units, if it is at hand in that form. */
  default @Nullable DecimalColumn decimals(int column) {
    return null;
  }

  /** Returns a sketch of a column of numbers, if one is kept from query to query. */
  default Optional<ColumnSketch> sketch(int column) {
    return Optional.empty();
  }

  /** Returns the same rows with nothing left to decode, so that another thread need not. */
  default Rows decoded() {
    return this;
  }

  /** Returns one row, whose values the function gives by column. */
  static Rows single(IntFunction<@Nullable Object> values) {
    return new Rows() {
      @Override
      public int size() {
        return 1;
      }

      @Override
      public @Nullable Object get(int row, int column) {
        return values.apply(column);
      }
    };
  }
}
