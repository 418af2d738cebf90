package io.cistern.server.browse;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.TimeRange;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.datastream.Datastreams;
import io.cistern.datastream.Definitions;
import io.cistern.internal.store.MemoryStores;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A meter that has sent 10 L for each hour of the first 20 days of June. */
class UsageChartsTest {
  record Reading(@RowKey Instant timestamp, double liters) {}

  private final Store store = MemoryStores.newStore();
  private final Datastreams streams = Datastreams.open(store);

  @BeforeEach
  void send() {
    store
        .putTimeSeries("READING_m", Reading.class)
        .putAll(
            IntStream.range(0, 480)
                .mapToObj(hour -> new Reading(day(1).plusSeconds(3600L * hour), 10))
                .toList());
  }

  @AfterEach
  void close() {
    streams.close();
    store.close();
  }

  private static Instant day(int day) {
    return Instant.parse("2026-06-01T00:00:00Z").plus(Duration.ofDays(day - 1));
  }

  private UsageChart june(int today) {
    return new UsageCharts(store, streams, UTC, day(today))
        .draw("m", Optional.empty(), new TimeRange(day(1), day(31)));
  }

  private void leaveOut(int from, int to) {
    String yaml =
        "{id: out, datastreams: ['READING_m#liters'], exclude: true, begins_at: '%s', ends_before: '%s'}";
    streams.putAnnotations(
        Definitions.annotations("test", yaml.formatted(day(from), day(to)), () -> UTC));
  }

  @Test
  void theDaysToComeAreNotMissing() {
    UsageChart chart = june(22);

    assertThat(chart.problems()).isEmpty();
    assertThat(chart.flags()).isEmpty();
    assertThat(chart.bars())
        .hasSize(20)
        .allSatisfy(
            bar -> assertThat(bar.liters().add(bar.estimated())).isEqualByComparingTo("240"));
  }

  @Test
  void norAreDaysThatNoMeterOfTheStoreHasReached() {
    store.putTimeSeries("READING_other", Reading.class).put(new Reading(day(25), 10));

    assertThat(june(200)).isEqualTo(june(22));
  }

  @Test
  void theyAreOnceTheMonthHasEndedAndAnotherMeterWasRead() {
    store.putTimeSeries("READING_other", Reading.class).put(new Reading(day(30), 10));
    UsageChart chart = june(31);

    assertThat(chart.problems())
        .singleElement()
        .asString()
        .startsWith("A bill for June 2026 would be held")
        .contains("240 of 720");
    assertThat(chart.bars()).hasSize(20).allMatch(UsageChart.Bar::held);
  }

  @Test
  void aDayLeftOutOfTheMonthSoFarIsEstimated() {
    leaveOut(5, 6);

    assertThat(june(22).problems()).isEmpty();
    assertThat(june(22).bars().get(4).estimated()).isEqualByComparingTo("240");
  }

  @Test
  void itsLastTenDaysLeftOutWouldHoldItsBill() {
    leaveOut(11, 21);

    assertThat(june(22).problems())
        .singleElement()
        .asString()
        .startsWith("On the readings so far, a bill for June 2026 would be held");
    assertThat(june(22).bars()).hasSize(10);
  }
}
