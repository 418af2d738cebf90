package io.cistern.datastream;

import com.google.common.collect.AbstractIterator;
import io.cistern.Cursor;
import io.cistern.Order;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The instants at which every one of several datastreams has a point, with a column for each. */
final class TimeJoin extends AbstractIterator<FormulaInputs> {
  private final List<Cursor<Points>> inputs;
  private final int direction;
  private final List<Points> current = new ArrayList<>();
  private final int[] positions;

  private TimeJoin(List<Cursor<Points>> inputs, Order order) {
    this.inputs = inputs;
    this.direction = order == Order.ASCENDING ? 1 : -1;
    this.positions = new int[inputs.size()];
    inputs.forEach(
        input -> current.add(new Points(new long[0], new double[0], 0, AppliedAnnotations.NONE)));
  }

  static Cursor<FormulaInputs> of(List<Cursor<Points>> inputs, Order order) {
    return Cursor.of(new TimeJoin(inputs, order), () -> inputs.forEach(Cursor::close));
  }

  @Override
  protected @Nullable FormulaInputs computeNext() {
    while (refill()) {
      FormulaInputs rows = match();
      if (rows.size() > 0) {
        return rows;
      }
    }
    return endOfData();
  }

  private boolean refill() {
    for (int i = 0; i < positions.length; i++) {
      if (positions[i] == current.get(i).size()) {
        if (!inputs.get(i).hasNext()) {
          return false;
        }
        current.set(i, inputs.get(i).next());
        positions[i] = 0;
      }
    }
    return true;
  }

  /** Matches until one input's batch runs out, so that the same annotations apply to all rows. */
  private FormulaInputs match() {
    int room = Integer.MAX_VALUE;
    AppliedAnnotations applied = AppliedAnnotations.NONE;
    for (int i = 0; i < positions.length; i++) {
      room = Math.min(room, current.get(i).size() - positions[i]);
      applied = applied.and(current.get(i).applied());
    }
    long[] times = new long[room];
    double[][] columns = new double[positions.length][room];
    int size = 0;
    while (size < room && align()) {
      times[size] = time(0);
      for (int i = 0; i < positions.length; i++) {
        columns[i][size] = current.get(i).values()[positions[i]++];
      }
      size++;
    }
    return new FormulaInputs(times, columns, size, applied);
  }

  /** Moves every input to the next shared instant, unless a batch runs out first. */
  private boolean align() {
    if (positions[0] == current.get(0).size()) {
      return false;
    }
    long target = time(0);
    for (int i = 0, agreed = 0; agreed < positions.length; i = (i + 1) % positions.length) {
      int size = current.get(i).size();
      while (positions[i] < size && Long.compare(time(i), target) * direction < 0) {
        positions[i]++;
      }
      if (positions[i] == size) {
        return false;
      }
      agreed = time(i) == target ? agreed + 1 : 1;
      target = time(i);
    }
    return true;
  }

  private long time(int input) {
    return current.get(input).times()[positions[input]];
  }
}
