package io.cistern.internal.collection;

import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.StoredRow;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The versions of one row that can be rebuilt whole, oldest first. Which these are follows from the
 * markers alone, so the answer is the same before and after HBase discards surplus cells.
 */
final class RowHistory {
  /** The row as one write left it. */
  record Step(long time, Marker marker, RowImage row) {}

  private final Layout layout;
  private final byte[] key;
  private final RowImage replayed;
  private final List<Step> steps = new ArrayList<>();
  private boolean truncated;

  /** Replays the cells that {@link Families#history} asks for. */
  RowHistory(Layout layout, StoredRow row) {
    this.layout = layout;
    this.key = row.key();
    this.replayed = RowImage.absent(layout, key);
    List<Cell> markers = row.cells().stream().filter(layout::isMarker).toList();
    long markedSince =
        markers.size() < Marker.KEPT ? Long.MIN_VALUE : markers.get(markers.size() - 1).timestamp();
    Map<Long, List<Cell>> byTime = new TreeMap<>();
    row.cells().forEach(c -> byTime.computeIfAbsent(c.timestamp(), t -> new ArrayList<>()).add(c));
    byTime.forEach(
        (time, cells) -> {
          if (!replay(time, cells) && time < markedSince) {
            keep(0); // a write whose marker is gone: what came before it is not a whole history
            truncated = true;
          }
        });
    long reach = layout.info().versions();
    for (int age = 0; age < Math.min(reach, steps.size()); age++) {
      // A write pushed out every version past the count that applied to it.
      reach = Math.min(reach, (long) age + steps.get(steps.size() - 1 - age).marker().versions());
    }
    keep((int) reach);
  }

  List<Step> steps() {
    return steps;
  }

  /** Returns the row as it was, and refuses a time that its kept versions do not reach. */
  RowImage at(long time) {
    for (Step step : Lists.reverse(steps)) {
      if (step.time() <= time) {
        return step.row();
      }
    }
    if (truncated) {
      throw new CisternException(
          "Cannot read the row %s as of %s: the versions that it keeps are all later"
              .formatted(new String(key, StandardCharsets.UTF_8), Instant.ofEpochMilli(time)));
    }
    return RowImage.absent(layout, key);
  }

  /** Applies the writes of one millisecond, and returns whether any of them is known. */
  private boolean replay(long time, List<Cell> cells) {
    Map<Marker, Cell> journal = new TreeMap<>(Comparator.comparing(Marker::stamp));
    Marker last = null;
    for (Cell cell : cells) {
      if (layout.isMarker(cell)) {
        last = Marker.decode(key, cell.value());
      } else if (cell.family().equals(layout.families().journal())) {
        journal.put(Marker.decode(key, cell.qualifier()), cell);
      }
    }
    for (Map.Entry<Marker, Cell> entry : journal.entrySet()) {
      if (!entry.getKey().equals(last)) {
        Journal.apply(entry.getValue(), replayed);
        record(time, entry.getKey());
      }
    }
    // Backwards, so that a tie between families goes the same way as in an ordinary read.
    for (Cell cell : Lists.reverse(cells)) {
      int position = layout.positionOf(cell);
      if (position >= 0) {
        replayed.cells()[position] = cell.value();
      }
    }
    if (last != null) {
      record(time, last);
    }
    return last != null || !journal.isEmpty();
  }

  private void record(long time, Marker marker) {
    RowImage row = new RowImage(layout, key, !marker.removal(), replayed.cells().clone());
    steps.add(new Step(time, marker, row));
  }

  private void keep(int count) {
    if (steps.size() > count) {
      steps.subList(0, steps.size() - count).clear();
      truncated = true;
    }
  }
}
