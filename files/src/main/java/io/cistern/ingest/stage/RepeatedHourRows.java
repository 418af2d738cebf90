package io.cistern.ingest.stage;

import io.cistern.column.Nanos;
import io.cistern.container.Column;
import io.cistern.ingest.Rejection;
import io.cistern.internal.text.RepeatedHour;
import io.cistern.internal.text.RepeatedHour.Neighbour;
import io.cistern.internal.text.RepeatedHour.Pass;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One sensor's rows in the hour that a clock change repeats. They are held at the first offset
 * until the order of the file shows which belong to the second.
 */
final class RepeatedHourRows {
  /** Stands for the time of a neighbouring row where there is none. */
  static final long NONE = Long.MIN_VALUE;

  private final ZoneOffsetTransition change;
  private final RowBuffer all;
  private final long before;
  private long after = NONE;

  /** Starts collecting. {@code before} is the time of the sensor's last row outside the hour. */
  RepeatedHourRows(ZoneOffsetTransition change, List<Column> columns, long before) {
    this.change = change;
    this.all = new RowBuffer(columns);
    this.before = before;
  }

  RowBuffer rows() {
    return all;
  }

  /** Notes the time of the sensor's next row outside the hour. */
  void followedBy(long time) {
    after = time;
  }

  /**
   * Adds one channel's rows at their instants, or rejects them all. Returns how many were mere
   * repeats.
   */
  int settle(String sensor, RowBuffer rows, RowBuffer into, Consumer<Rejection> rejections) {
    long[] times = IntStream.range(0, rows.size()).mapToLong(rows::time).toArray();
    Optional<List<Pass>> passes =
        inPairs(rows)
            .or(() -> RepeatedHour.settle(times, row -> rows.same(row, row - 1), neighbour()));
    if (passes.isEmpty()) {
      for (int row = 0; row < rows.size(); row++) {
        LocalDateTime wall =
            LocalDateTime.ofInstant(Nanos.toInstant(rows.time(row)), change.getOffsetBefore());
        String cause =
            "the time %s is ambiguous: clocks go back, so it occurs twice, and the order of the rows does not show which is meant"
                .formatted(wall);
        rejections.accept(rows.rejection(row, sensor, wall, cause));
      }
      return 0;
    }
    long shift = -change.getDuration().toNanos();
    for (int row = 0; row < times.length; row++) {
      Pass pass = passes.get().get(row);
      if (pass != Pass.DUPLICATE) {
        into.addFrom(rows, row, times[row] + (pass == Pass.SECOND ? shift : 0));
      }
    }
    return Collections.frequency(passes.get(), Pass.DUPLICATE);
  }

  /**
   * Settles a file that is sorted by the wall clock, as in 01:00, 01:00, 01:30, 01:30. If each pair
   * is one row written twice, that shows nothing.
   */
  private static Optional<List<Pass>> inPairs(RowBuffer rows) {
    boolean paired = rows.size() >= 4 && rows.size() % 2 == 0;
    boolean differ = false;
    for (int row = 0; paired && row < rows.size(); row += 2) {
      paired =
          rows.time(row) == rows.time(row + 1) && (row == 0 || rows.time(row) > rows.time(row - 1));
      differ |= !rows.same(row, row + 1);
    }
    return paired && differ
        ? Optional.of(
            IntStream.range(0, rows.size())
                .mapToObj(row -> row % 2 == 0 ? Pass.FIRST : Pass.SECOND)
                .toList())
        : Optional.empty();
  }

  private Neighbour neighbour() {
    long changeTime = Nanos.of(change.getInstant());
    if (before != NONE) {
      return before < changeTime ? Neighbour.EARLIER_ROW_BEFORE : Neighbour.LATER_ROW_BEFORE;
    }
    if (after != NONE) {
      return after < changeTime ? Neighbour.EARLIER_ROW_AFTER : Neighbour.LATER_ROW_AFTER;
    }
    return Neighbour.NONE;
  }
}
