package io.cistern.aggregate;

import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.internal.number.Numbers;
import java.time.Duration;
import java.util.stream.IntStream;

/** Anything that can be read as batches in time order, and so can be sampled. */
@FunctionalInterface
public interface Signal {
  /** Reads a range lazily. Every batch has the same columns. */
  Cursor<Batch> read(TimeRange range, Order order);

  /** Returns the rows in which the first column has a value. */
  default Signal withoutNulls() {
    return (range, order) -> read(range, order).map(Signal::withoutNulls);
  }

  private static Batch withoutNulls(Batch batch) {
    Vector values = batch.column(0);
    return values.hasNulls()
        ? batch.select(IntStream.range(0, batch.size()).filter(i -> !values.isNull(i)).toArray())
        : batch;
  }

  /**
   * Returns a row for each instant {@code range.from() + k * step} in the range that the fill gives
   * a value. Neighbours may lie outside the range. {@link Fill#LINEAR} makes the first column a
   * DOUBLE, and needs it to be {@link #withoutNulls()}; the others are those of the row before.
   */
  default Cursor<Batch> sampleRows(TimeRange range, Duration step, Fill fill) {
    return Sampler.open(this, range, step, fill);
  }

  /** Samples the first column, which must be numeric, passing over its nulls. */
  default Cursor<Sample> sample(TimeRange range, Duration step, Fill fill) {
    return withoutNulls().sampleRows(range, step, fill).flatMap(Signal::samples);
  }

  private static Cursor<Sample> samples(Batch batch) {
    Numbers.checkNumeric(batch.column(0));
    return Cursor.of(
        IntStream.range(0, batch.size())
            .mapToObj(
                i -> new Sample(Nanos.toInstant(batch.time(i)), Numbers.get(batch.column(0), i)))
            .toList());
  }
}
