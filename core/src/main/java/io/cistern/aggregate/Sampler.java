package io.cistern.aggregate;

import com.google.common.collect.AbstractIterator;
import com.google.common.math.LongMath;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.internal.number.Numbers;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks a signal and a grid of instants together, skipping the stretches that give no sample. */
final class Sampler extends AbstractIterator<Batch> {
  private static final int BATCH_ROWS = 4096;
  private static final Duration LONGEST_STEP = Duration.ofNanos(Long.MAX_VALUE);

  private final Iterator<Batch> batches;
  private final long step;
  private final long end;
  private final Fill fill;
  private long time;
  private Batch before;
  private int beforeRow;
  private Batch after = new Batch();
  private int afterRow;

  private Sampler(
      Batch before, Iterator<Batch> batches, long start, long end, long step, Fill fill) {
    this.before = before;
    this.batches = batches;
    this.time = start;
    this.end = end;
    this.step = step;
    this.fill = fill;
  }

  static Cursor<Batch> open(Signal signal, TimeRange range, Duration step, Fill fill) {
    if (step.isNegative() || step.isZero() || step.compareTo(LONGEST_STEP) > 0) {
      throw new CisternException(
          "Cannot sample every " + step + ": the step must be from 1 ns to 292 years");
    }
    if (!Nanos.holds(range.from())) {
      throw new CisternException(
          "Cannot sample from " + range.from() + ": times run from 1678 to 2261");
    }
    Batch before =
        fill == Fill.NONE
            ? new Batch()
            : signal
                .read(TimeRange.before(range.from()), Order.DESCENDING)
                .filter(batch -> !batch.isEmpty())
                .first()
                .orElseGet(Batch::new);
    Cursor<Batch> rest =
        signal.read(fill == Fill.LINEAR ? TimeRange.since(range.from()) : range, Order.ASCENDING);
    return Cursor.of(
        new Sampler(before, rest, range.fromNanos(), range.toNanos(), step.toNanos(), fill),
        rest::close);
  }

  @Override
  protected @Nullable Batch computeNext() {
    Batch samples = new Batch();
    while (time < end && samples.size() < BATCH_ROWS) {
      boolean hasAfter = moveToTime();
      boolean exact = !before.isEmpty() && before.time(beforeRow) == time;
      boolean filled = fill == Fill.PREVIOUS || (fill == Fill.LINEAR && hasAfter);
      if (exact || (filled && !before.isEmpty())) {
        addSample(samples, exact);
        time = LongMath.saturatedAdd(time, step);
      } else if (hasAfter) {
        long next = after.time(afterRow);
        long past = Long.remainderUnsigned(next - time, step);
        time = past == 0 ? next : LongMath.saturatedAdd(next, step - past);
      } else {
        time = end;
      }
    }
    return samples.isEmpty() ? endOfData() : samples;
  }

  /** Finds the rows at or before, and after, the current time. Returns whether one is after it. */
  private boolean moveToTime() {
    while (true) {
      while (afterRow < after.size() && after.time(afterRow) <= time) {
        before = after;
        beforeRow = afterRow++;
      }
      if (afterRow < after.size() || !batches.hasNext()) {
        return afterRow < after.size();
      }
      after = batches.next();
      afterRow = 0;
    }
  }

  private void addSample(Batch samples, boolean exact) {
    List<Vector> columns = before.columns();
    for (int i = 0; i < columns.size(); i++) {
      Vector source = columns.get(i);
      boolean linear = i == 0 && fill == Fill.LINEAR;
      if (samples.isEmpty()) {
        samples.addColumn(source.name(), linear ? ColumnType.DOUBLE : source.type());
      }
      if (linear) {
        samples.column(i).addDouble(interpolate(source, exact));
      } else {
        samples.column(i).addFrom(source, beforeRow);
      }
    }
    samples.addTime(time);
  }

  private double interpolate(Vector source, boolean exact) {
    Numbers.checkNumeric(source);
    double from = Numbers.get(source, beforeRow);
    if (exact) {
      return from;
    }
    long start = before.time(beforeRow);
    double rise = Numbers.get(after.column(0), afterRow) - from;
    return from + rise * (Numbers.span(start, time) / Numbers.span(start, after.time(afterRow)));
  }
}
