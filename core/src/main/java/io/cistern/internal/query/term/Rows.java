package io.cistern.internal.query.term;

import io.cistern.column.Nanos;
import io.cistern.column.Vector;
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

  /** Returns some of the rows: at least one, in their order. */
  default Rows select(int[] rows) {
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
