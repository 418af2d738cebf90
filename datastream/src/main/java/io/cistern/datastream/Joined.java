package io.cistern.datastream;

import com.google.common.collect.AbstractIterator;
import io.cistern.Cursor;
import io.cistern.Order;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The instants at which every one of several datastreams has a point, with a column for each. */
final class Joined extends AbstractIterator<Rows> {
  private final List<Cursor<Points>> inputs;
  private final int direction;
  private final List<Points> current = new ArrayList<>();
  private final int[] positions;

  private Joined(List<Cursor<Points>> inputs, Order order) {
    this.inputs = inputs;
    this.direction = order == Order.ASCENDING ? 1 : -1;
    this.positions = new int[inputs.size()];
    inputs.forEach(input -> current.add(new Points(new long[0], new double[0], 0, Marks.NONE)));
  }

  static Cursor<Rows> of(List<Cursor<Points>> inputs, Order order) {
    return Cursor.of(new Joined(inputs, order), () -> inputs.forEach(Cursor::close));
  }

  @Override
  protected @Nullable Rows computeNext() {
    while (refill()) {
      Rows rows = match();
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

  /** Matches until one input's batch runs out, so that the marks stay the same throughout. */
  private Rows match() {
    int room = Integer.MAX_VALUE;
    Marks marks = Marks.NONE;
    for (int i = 0; i < positions.length; i++) {
      room = Math.min(room, current.get(i).size() - positions[i]);
      marks = marks.and(current.get(i).marks());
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
    return new Rows(times, columns, size, marks);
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
