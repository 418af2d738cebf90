package io.cistern.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.cistern.Cursor;
import io.cistern.Order;
import io.cistern.TimeRange;
import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SignalTest {
  /** 10 at second 10, a null at 20, 30 at 30 and 10 at 50, in batches of one row. */
  private static final Signal SIGNAL =
      (range, order) -> {
        List<Batch> batches = new ArrayList<>();
        long[] seconds = {10, 20, 30, 50};
        Integer[] values = {10, null, 30, 10};
        for (int i = 0; i < seconds.length; i++) {
          if (range.contains(Instant.ofEpochSecond(seconds[i]))) {
            Vector vector = new Vector("v", ColumnType.INT);
            vector.add(values[i]);
            batches.add(new Batch(new long[] {seconds[i] * Nanos.PER_SECOND}, List.of(vector)));
          }
        }
        return Cursor.of(order == Order.ASCENDING ? batches : Lists.reverse(batches));
      };

  private static List<String> sample(long from, long to, Duration step, Fill fill) {
    return SIGNAL
        .sample(new TimeRange(Instant.ofEpochSecond(from), Instant.ofEpochSecond(to)), step, fill)
        .map(sample -> sample.time().getEpochSecond() + "=" + sample.value())
        .toList();
  }

  @Test
  void fillsBetweenReadingsButNeverExtrapolates() {
    Duration step = Duration.ofSeconds(10);
    assertThat(sample(0, 70, step, Fill.LINEAR))
        .containsExactly("10=10.0", "20=20.0", "30=30.0", "40=20.0", "50=10.0");
    assertThat(sample(0, 70, step, Fill.PREVIOUS))
        .containsExactly("10=10.0", "20=10.0", "30=30.0", "40=30.0", "50=10.0", "60=10.0");
    assertThat(sample(0, 50, step, Fill.NONE)).containsExactly("10=10.0", "30=30.0");
  }

  @Test
  void usesNeighboursOutsideTheRange() {
    assertThat(sample(25, 26, Duration.ofSeconds(1), Fill.LINEAR)).containsExactly("25=25.0");
  }

  @Test
  void skipsEmptyStretchesOfAFineGrid() {
    assertThat(sample(-9_000_000_000L, 9_000_000_000L, Duration.ofNanos(1), Fill.NONE)).hasSize(3);
  }

  @Test
  void refusesAStepOfNothing() {
    assertThatThrownBy(() -> sample(0, 1, Duration.ZERO, Fill.NONE))
        .hasMessageStartingWith("Cannot sample every PT0S");
  }
}
