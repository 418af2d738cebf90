package io.cistern.aggregate;

import com.google.common.collect.AbstractIterator;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns batches in time order into one summary for each window. */
final class WindowIterator extends AbstractIterator<Window> {
  private final Windows windows;
  private final Iterator<Batch> batches;
  private final List<Aggregate> aggregates;
  private Batch batch = new Batch();
  private int row;

  WindowIterator(Windows windows, Iterator<Batch> batches, List<Aggregate> aggregates) {
    this.windows = windows;
    this.batches = batches;
    this.aggregates = aggregates;
  }

  @Override
  protected @Nullable Window computeNext() {
    while (hasRow()) {
      TimeRange range = windows.containing(Nanos.toInstant(batch.time(row)));
      Summary summary = new Summary(aggregates);
      do {
        int end = Windows.endOfRun(batch.times(), row, batch.size(), range);
        summary.add(batch.times(), batch.column(0), row, end);
        row = end;
      } while (row == batch.size() && hasRow());
      if (summary.count() > 0) {
        return new Window(range, summary);
      }
    }
    return endOfData();
  }

  private boolean hasRow() {
    while (row == batch.size() && batches.hasNext()) {
      batch = batches.next();
      row = 0;
    }
    return row < batch.size();
  }
}
