package io.cistern.datastream;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Consecutive points of a datastream that the same annotations touched. Never empty. */
public final class Points {
  private final long[] times;
  private final double[] values;
  private final int size;
  private final AppliedAnnotations applied;

  Points(long[] times, double[] values, int size, AppliedAnnotations applied) {
    this.times = times;
    this.values = values;
    this.size = size;
    this.applied = applied;
  }

  public int size() {
    return size;
  }

  /** Returns the backing array of times in {@link Nanos}, valid up to {@link #size()}. */
  public long[] times() {
    return times;
  }

  /** Returns the backing array of values, valid up to {@link #size()}. */
  public double[] values() {
    return values;
  }

  public Instant time(int index) {
    return Nanos.toInstant(times[index]);
  }

  /** Returns the annotations that touched these points, in the order in which they apply. */
  public List<AnnotationRef> annotations() {
    return applied.annotations();
  }

  public List<String> flags() {
    return applied.flags();
  }

  /** Returns the points as a batch with one column, {@code value}. */
  public Batch toBatch() {
    long[] words = new long[size];
    for (int i = 0; i < size; i++) {
      words[i] = Double.doubleToRawLongBits(values[i]);
    }
    return new Batch(
        times.length == size ? times : Arrays.copyOf(times, size),
        List.of(Vector.ofWords("value", ColumnType.DOUBLE, words, new BitSet(0))));
  }

  AppliedAnnotations applied() {
    return applied;
  }

  Points first(int count) {
    return count >= size ? this : new Points(times, values, count, applied);
  }
}
