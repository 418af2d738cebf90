package io.cistern.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Settings;
import io.cistern.TimeRange;
import io.cistern.column.Nanos;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class LeakDetectorTest {
  private static final long MINUTE = 60 * Nanos.PER_SECOND;
  private static final LeakRule STANDARD = LeakRule.of(Settings.NONE);

  /** Finds leaks in equal steps. A step of NaN litres is missing. */
  private static List<Leak> leaks(
      LeakRule rule, int firstMinute, int minutes, int count, IntToDoubleFunction liters) {
    LeakDetector detector = new LeakDetector("m", rule, TimeRange.ALL, ZoneOffset.UTC);
    for (int i = 0; i < count; i++) {
      long from = (firstMinute + (long) i * minutes) * MINUTE;
      if (!Double.isNaN(liters.applyAsDouble(i))) {
        detector.accept(from, from + minutes * MINUTE, liters.applyAsDouble(i));
      }
    }
    return detector.finish();
  }

  private static TimeRange hours(int from, int to) {
    return new TimeRange(Instant.ofEpochSecond(3600L * from), Instant.ofEpochSecond(3600L * to));
  }

  @Test
  void needsFlowInEachOfFortyEightHours() {
    assertThat(leaks(STANDARD, 0, 15, 400, i -> i % 4 == 2 && i < 4 * 47 ? 3 : 0)).isEmpty();
    assertThat(leaks(STANDARD, 0, 15, 400, i -> i % 4 == 2 && i < 4 * 48 ? 3 : 0))
        .containsExactly(new Leak("m", "", hours(0, 48), false, 3, 144, 144));
  }

  @Test
  void sizesALeakByItsNightsAndNotByUseBeforeIt() {
    assertThat(leaks(STANDARD, 0, 60, 74, i -> i < 2 ? 1 : i % 24 == 8 ? 130 : 30))
        .containsExactly(new Leak("m", "", hours(0, 74), true, 30, 2162, 2462));
  }

  @Test
  void seesADryHourBetweenReadsThatAreOffTheClock() {
    assertThat(leaks(STANDARD, 17, 60, 200, i -> i % 24 == 3 ? 0 : 5)).isEmpty();
    assertThat(leaks(STANDARD, 17, 60, 200, i -> 5)).hasSize(1);
  }

  @Test
  void bridgesAShortGapButNotALongOne() {
    assertThat(leaks(STANDARD, 0, 60, 60, i -> i == 30 || i == 31 ? Double.NaN : 5)).hasSize(1);
    assertThat(leaks(STANDARD, 0, 60, 60, i -> i >= 30 && i < 35 ? Double.NaN : 5)).isEmpty();
  }

  @Test
  void dailyReadsShowNoLeak() {
    assertThat(leaks(STANDARD, 0, 24 * 60, 100, i -> 500)).isEmpty();
  }

  @Test
  void theLeastFlowIsASetting() {
    assertThat(leaks(new LeakRule(48, 28), 0, 6, 600, i -> 2.8)).hasSize(1);
    assertThat(leaks(new LeakRule(48, 28), 0, 6, 600, i -> 2.7)).isEmpty();
  }
}
