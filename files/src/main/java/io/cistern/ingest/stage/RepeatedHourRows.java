package io.cistern.ingest.stage;

import io.cistern.column.Nanos;
import io.cistern.container.Column;
import io.cistern.ingest.Rejection;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.List;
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
  private final RowBuffer rows;
  private final long before;
  private long after = NONE;

  /** Starts collecting. {@code before} is the time of the sensor's last row outside the hour. */
  RepeatedHourRows(ZoneOffsetTransition change, List<Column> columns, long before) {
    this.change = change;
    this.rows = new RowBuffer(columns);
    this.before = before;
  }

  RowBuffer rows() {
    return rows;
  }

  /** Notes the time of the sensor's next row outside the hour. */
  void followedBy(long time) {
    after = time;
  }

  /** Adds the rows at their instants, or rejects them all. Returns how many were mere repeats. */
  int settle(String sensor, RowBuffer into, Consumer<Rejection> rejections) {
    long changeTime = Nanos.of(change.getInstant());
    int[] kept = IntStream.range(0, rows.size()).toArray();
    boolean alone = before == NONE && after == NONE;
    boolean forward =
        alone
            ? turns(kept, true).length <= turns(kept, false).length
            : before != NONE ? before < changeTime : after >= changeTime;
    int[] turns = turns(kept, forward);
    if (turns.length > 1) {
      kept = Arrays.stream(kept).filter(row -> row == 0 || !rows.same(row, row - 1)).toArray();
      turns = turns(kept, forward);
    }
    if (turns.length > 1 || (turns.length == 0 && alone)) {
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
    // A single pass lies on the side of the earlier rows, or else of the later ones.
    int turn = turns.length == 1 ? turns[0] : before != NONE ? kept.length : 0;
    long shift = -change.getDuration().toNanos();
    for (int i = 0; i < kept.length; i++) {
      boolean second = (i >= turn) == forward;
      into.addFrom(rows, kept[i], rows.time(kept[i]) + (second ? shift : 0));
    }
    return rows.size() - kept.length;
  }

  /** Returns the positions at which time stops rising, or falling in a newest-first file. */
  private int[] turns(int[] kept, boolean forward) {
    return IntStream.range(1, kept.length)
        .filter(i -> Long.compare(rows.time(kept[i]), rows.time(kept[i - 1])) != (forward ? 1 : -1))
        .toArray();
  }
}
