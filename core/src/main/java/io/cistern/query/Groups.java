package io.cistern.query;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Comparators;
import io.cistern.TimeRange;
import io.cistern.aggregate.Windows;
import io.cistern.column.Nanos;
import io.cistern.internal.query.term.Rows;
import io.cistern.internal.query.term.Term;
import io.cistern.internal.query.term.ValueOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Grouping}. Readings that share their key are aggregated a run at a time. */
final class Groups extends AbstractIterator<Rows> {
  private static final int GROUP_BYTES = 140;
  private static final Comparator<Iterable<@Nullable Object>> KEY_ORDER =
      Comparators.lexicographical(Comparator.nullsLast(ValueOrder::compare));

  private final Grouping grouping;
  private final Iterator<Rows> source;
  private final QueryMemory.Share held;
  private final boolean streams;
  private final boolean wholeRuns;
  private final Map<List<@Nullable Object>, List<Measure.Tally>> open = new HashMap<>();
  private Iterator<Rows> finished = Collections.emptyIterator();
  private @Nullable Rows rows;
  private int row;
  private TimeRange window = new TimeRange(Instant.EPOCH, Instant.EPOCH);

  Groups(Grouping grouping, Iterator<Rows> source, QueryMemory.Share held) {
    this.grouping = grouping;
    this.source = source;
    this.held = held;
    this.streams = grouping.streams();
    this.wholeRuns = grouping.keysAreContainers();
    if (grouping.keys.isEmpty() && grouping.windows.isEmpty()) {
      // Without GROUP BY there is one group, even of no rows.
      talliesOf(Collections.singletonList(null));
    }
  }

  @Override
  protected @Nullable Rows computeNext() {
    while (!finished.hasNext()) {
      if (rows != null && row < rows.size()) {
        addRun(rows);
      } else if (source.hasNext()) {
        rows = source.next();
        row = 0;
      } else if (open.isEmpty()) {
        return endOfData();
      } else {
        finish();
      }
    }
    return finished.next();
  }

  private void addRun(Rows from) {
    List<@Nullable Object> key = new ArrayList<>(grouping.keys.size() + 1);
    for (Term term : grouping.keys) {
      key.add(withoutNegativeZero(term.value(from, row)));
    }
    int end = wholeRuns ? from.size() : row + 1;
    if (grouping.windows.isPresent()) {
      Instant time = Nanos.toInstant(from.times()[row]);
      window = window.contains(time) ? window : grouping.windows.get().containing(time);
      end = Windows.endOfRun(from.times(), row, end, window);
    }
    key.add(grouping.windows.isPresent() ? window.from() : null);
    for (Measure.Tally tally : talliesOf(key)) {
      tally.add(from, row, end);
    }
    row = end;
  }

  private List<Measure.Tally> talliesOf(List<@Nullable Object> key) {
    List<Measure.Tally> tallies = open.get(key);
    if (tallies == null) {
      if (streams) {
        finish();
        held.clear();
      }
      held.add(GROUP_BYTES + QueryMemory.sizeOf(key));
      tallies = new ArrayList<>(grouping.measures.size());
      for (Measure measure : grouping.measures) {
        tallies.add(measure.newTally(held));
      }
      open.put(key, tallies);
    }
    return tallies;
  }

  private void finish() {
    List<Map.Entry<List<@Nullable Object>, List<Measure.Tally>>> groups =
        new ArrayList<>(open.entrySet());
    groups.sort(Map.Entry.comparingByKey(KEY_ORDER));
    List<Rows> results = new ArrayList<>(groups.size());
    groups.forEach(group -> results.add(rowOf(group.getKey(), group.getValue())));
    open.clear();
    finished = results.iterator();
  }

  private Rows rowOf(List<@Nullable Object> key, List<Measure.Tally> tallies) {
    return Rows.single(
        column -> {
          if (column < key.size()) {
            return key.get(column);
          }
          Grouping.Output output = grouping.outputs.get(column - key.size());
          return tallies.get(output.measure()).get(output.aggregate());
        });
  }

  private static @Nullable Object withoutNegativeZero(@Nullable Object value) {
    if (value instanceof Double real) {
      return real + 0.0;
    }
    return value instanceof Float single ? (Object) (single + 0.0f) : value;
  }
}
