package io.cistern.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.TimeRange;
import io.cistern.aggregate.Aggregate;
import io.cistern.aggregate.Windows;
import io.cistern.container.Row;
import io.cistern.container.RowKey;
import io.cistern.container.TimeSeries;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SeriesQueryTest extends QueryFixture {
  record Reading(@RowKey Instant timestamp, @Nullable Double liters, @Nullable Integer psi) {}

  record Other(@RowKey Instant datetime, long liters, String note) {}

  @BeforeEach
  void putReadings() {
    store
        .putTimeSeries("READING_a", Reading.class)
        .putAll(
            List.of(
                new Reading(START, 4.0, 60),
                new Reading(START.plusSeconds(10), 3.0, null),
                new Reading(START.plusSeconds(20), 2.0, 65),
                new Reading(START.plusSeconds(40), 1.0, 65)));
  }

  /** Writes {@code @20} for the instant 20 seconds after the start, and reads answers so too. */
  private String ask(String query) {
    String written =
        Pattern.compile("@(-?\\d+)")
            .matcher(query)
            .replaceAll(
                at -> "TIMESTAMP('" + START.plusSeconds(Long.parseLong(at.group(1))) + "')");
    return answer(written).replaceAll("2026-03-01T00:00:(\\d\\d)Z", "@$1");
  }

  @Test
  void aggregatesSkipNullsAndHaveOnlyACountOfNothing() {
    assertThat(ask("SELECT TIME_AVG(liters), AVG(liters), COUNT(*), COUNT(psi) FROM reading_A"))
        .isEqualTo("2.25 2.5 4 3");
    assertThat(ask("SELECT COUNT(*) FROM READING_a")).isEqualTo("4");
    assertThat(ask("SELECT COUNT(*), SUM(psi), MAX(timestamp) FROM READING_a WHERE psi > 70"))
        .isEqualTo("0 null null");
    assertThat(ask("SELECT TIME_AVG(liters) FROM READING_a WHERE psi = 65")).isEqualTo("1.5");
  }

  @Test
  void findsNeighboursAmongTheMatchingRows() {
    assertThat(ask("SELECT TIME_NEXT(*, @10) FROM READING_a")).isEqualTo("@10 3.0 null");
    assertThat(ask("SELECT TIME_NEXT_ONLY(*, @10) FROM READING_a")).isEqualTo("@20 2.0 65");
    assertThat(ask("SELECT TIME_PREV(*, @20) FROM READING_a")).isEqualTo("@20 2.0 65");
    assertThat(ask("SELECT TIME_PREV_ONLY(*, @20) FROM READING_a WHERE psi > 0"))
        .isEqualTo("@00 4.0 60");
    assertThat(ask("SELECT TIME_PREV_ONLY(*, @0) FROM READING_a")).isEmpty();
  }

  @Test
  void interpolatesAndSamplesWithTheEndIncluded() {
    assertThat(ask("SELECT TIME_INTERPOLATED(psi, @10) FROM READING_a")).isEqualTo("@10 4.0 62.5");
    assertThat(ask("SELECT TIME_INTERPOLATED(psi, @41) FROM READING_a")).isEmpty();
    assertThat(ask("SELECT TIME_SAMPLING(liters, @-15, @30, 15, SECOND) FROM READING_a"))
        .isEqualTo("@00 4.0 60 | @15 2.5 null | @30 1.5 65");
    assertThat(ask("SELECT TIME_SAMPLING(*, @5, @35, 30, SECOND) FROM READING_a ORDER BY 1 DESC"))
        .isEqualTo("@35 2.0 65 | @05 4.0 60");
  }

  @Test
  void theSeriesApiGivesTheSameAnswers() {
    TimeSeries<Row> series = store.timeSeries("READING_a");
    assertThat(series.interpolate("psi", START.plusSeconds(10))).contains(62.5);
    assertThat(series.interpolate("psi", START.minusNanos(1))).isEmpty();
    assertThat(series.aggregate("LITERS", TimeRange.ALL, Aggregate.TIME_WEIGHTED_MEAN))
        .contains(2.25);
    Windows days = new Windows(Windows.Unit.DAY, ZoneOffset.UTC);
    assertThat(series.windows("psi", TimeRange.ALL, days, Aggregate.MAX).toList())
        .map(window -> window.summary().get(Aggregate.MAX).orElseThrow())
        .containsExactly(65L);
  }

  @Test
  void givesEveryRowThatTiesForTheExtreme() {
    assertThat(ask("SELECT MAX_ROWS(psi) FROM READING_a")).isEqualTo("@20 2.0 65 | @40 1.0 65");
    assertThat(ask("SELECT MIN_ROWS(psi) FROM READING_a")).isEqualTo("@00 4.0 60");
  }

  @Test
  void groupsByLocalDayWithExactSums() {
    Instant midnight = Instant.parse("2026-10-23T22:00:00Z");
    store
        .putTimeSeries("autumn", Reading.class)
        .putAll(
            IntStream.range(0, 196)
                .mapToObj(i -> new Reading(midnight.plusSeconds(900L * i), 0.1, i))
                .toList());
    String days = "2026-10-23T22:00:00Z 9.6 | 2026-10-24T22:00:00Z 10.0";
    assertThat(ask("SELECT SUM(liters) FROM autumn GROUP BY DAY IN 'Europe/Madrid'"))
        .isEqualTo(days);
    Query zoneless = Query.parse("SELECT window_start, SUM(liters) FROM autumn GROUP BY DAY");
    assertThat(answer(zoneless.inZone(ZoneId.of("Europe/Madrid")))).isEqualTo(days);
    assertThatThrownBy(() -> answer(zoneless)).hasMessageStartingWith("Cannot tell the time zone");
  }

  @Test
  void readsManyContainersByTheBeginningOfTheirNames() {
    store.putTimeSeries("READING_b c", Other.class).put(new Other(START.plusSeconds(5), 7, "hi"));
    assertThat(columns("SELECT * FROM reading_*"))
        .containsExactly("container", "timestamp", "liters", "psi", "note");
    assertThat(ask("SELECT * FROM READING_* WHERE timestamp IN (@5, @20) ORDER BY datetime"))
        .isEqualTo("READING_b c @05 7.0 null hi | READING_a @20 2.0 65 null");
    assertThat(ask("SELECT SUM(liters), MAX(liters) FROM READING_*")).isEqualTo("17.0 7.0");
    assertThat(ask("SELECT container, SUM(liters) FROM READING_* GROUP BY container, DAY IN 'UTC'"))
        .isEqualTo("@00 READING_a 10.0 | @00 READING_b c 7.0");
    assertThat(ask("SELECT TIME_PREV(*, @30) FROM READING_*"))
        .isEqualTo("READING_a @20 2.0 65 null | READING_b c @05 7.0 null hi");
    assertThat(ask("EXPLAIN ANALYZE SELECT * FROM READING_* WHERE container LIKE '%c'"))
        .contains("(1 of 2 containers)", "rows read 1");
    assertThat(ask("SELECT note FROM \"READING_b c\"")).isEqualTo("hi");
  }

  @Test
  void findsTheNeighbourInEachSeriesHoweverFarAwayItIs() {
    for (int days : List.of(1, 3, 40, 900)) {
      store
          .putTimeSeries("far" + days, Reading.class)
          .putAll(
              IntStream.of(-2 * days, -days, days, 2 * days)
                  .mapToObj(d -> new Reading(START.plus(Duration.ofDays(d)), null, d))
                  .toList());
    }
    for (String call :
        List.of("TIME_PREV(*, @0)", "TIME_NEXT(*, @0)", "TIME_NEXT_ONLY(*, @86400)")) {
      for (String where : List.of("", " WHERE psi % 2 = 0", " WHERE timestamp > @-864000")) {
        List<String> singly =
            Stream.of("far1", "far3", "far40", "far900")
                .map(name -> name + " " + ask("SELECT " + call + " FROM " + name + where))
                .filter(answer -> !answer.endsWith(" "))
                .toList();
        assertThat(singly).isNotEmpty();
        assertThat(ask("SELECT " + call + " FROM far*" + where))
            .isEqualTo(String.join(" | ", singly));
      }
    }
  }

  @Test
  void readsOnlyTheTimesThatTheConditionsAllow() {
    assertThat(
            ask(
                "EXPLAIN ANALYZE SELECT liters FROM READING_a WHERE timestamp >= @10 AND @40 >"
                    + " timestamp ORDER BY timestamp DESC"))
        .isEqualTo(
            "read time range [@10, @40) of READING_a, columns [timestamp, liters] | order by the"
                + " scan, descending | rows read 2 | rows returned 2");
  }

  @Test
  void seesThePastAsItWas() {
    Instant before = store.now();
    storage.setClock(() -> before.toEpochMilli() + 60_000);
    store.timeSeries("READING_a", Reading.class).put(new Reading(START, 14.0, null));
    for (String from : List.of("READING_a", "READING_*")) {
      Query sum = Query.parse("SELECT SUM(liters) FROM " + from);
      assertThat(answer(sum)).isEqualTo("20.0");
      assertThat(answer(sum.asOf(before))).isEqualTo("10.0");
    }
  }

  @Test
  void sortsAnyNumberOfRowsUnderALimitButRefusesToHoldTooMany() {
    store
        .putTimeSeries("many", Reading.class)
        .putAll(
            IntStream.range(0, 5000)
                .mapToObj(i -> new Reading(START.plusSeconds(60L * i), null, i))
                .toList());
    assertThat(ask("SELECT psi FROM many ORDER BY psi DESC LIMIT 2 OFFSET 1"))
        .isEqualTo("4998 | 4997");
    // Doubles that tie with the last one kept are still compared by the next column.
    assertThat(ask("SELECT psi FROM many ORDER BY (psi % 7) * 0.5 DESC, psi DESC LIMIT 2"))
        .isEqualTo("4997 | 4990");
    assertThat(ask("SELECT psi FROM many ORDER BY (psi % 7) * 0.5, psi DESC LIMIT 2"))
        .isEqualTo("4998 | 4991");
    assertThat(ask("SELECT COUNT(*) FROM many GROUP BY MINUTE IN 'UTC' LIMIT 9 OFFSET 4999"))
        .endsWith("Z 1");
    assertThatThrownBy(() -> ask("SELECT * FROM many ORDER BY psi"))
        .hasMessageStartingWith("Cannot hold more than 500,000 bytes of rows to sort in memory");
    assertThatThrownBy(() -> ask("SELECT psi FROM many GROUP BY psi"))
        .hasMessageStartingWith("Cannot hold more than 500,000 bytes of groups in memory");
  }

  @Test
  void namesColumnsAsCreatedOrAsWritten() {
    assertThat(columns("SELECT LITERS, liters, psi  *\n2, psi AS \"p (psi)\" FROM READING_a"))
        .containsExactly("liters", "liters_2", "psi * 2", "p (psi)");
    assertThatThrownBy(() -> ask("SELECT litres FROM READING_a"))
        .hasMessageStartingWith(
            "Cannot find the column 'litres' in READING_a, which has [timestamp, liters, psi]");
    assertThatThrownBy(() -> ask("SELECT psi, SUM(liters) FROM READING_a"))
        .hasMessageStartingWith("Cannot show 'psi' for a whole group");
  }
}
