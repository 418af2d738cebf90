package io.cistern.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.cistern.TimeRange;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * In Madrid, 02:00 to 03:00 on 25 October 2026 is first 00:00Z to 01:00Z, and then an hour later.
 */
class ClockChangeTest {
  private static final ZoneId MADRID = ZoneId.of("Europe/Madrid");

  private static Imported importing(String times) {
    StringBuilder file = new StringBuilder("time,v\n");
    Splitter.on(' ')
        .split(times)
        .forEach(row -> file.append("2026-10-25 ").append(row.replace('=', ',')).append('\n'));
    return Imported.of(file.toString(), ImportOptions.builder().sensor("m").zone(MADRID));
  }

  @ParameterizedTest
  @CsvSource({
    "01:30=1 02:00=2 02:30=3 02:00=4 02:30=5 03:00=6, 23:30=1 00:00=2 00:30=3 01:00=4 01:30=5 02:00=6",
    "03:00=6 02:30=5 02:00=4 02:30=3 02:00=2 01:30=1, 23:30=1 00:00=2 00:30=3 01:00=4 01:30=5 02:00=6",
    "02:00=2 02:30=3 02:00=4 02:30=5,                 00:00=2 00:30=3 01:00=4 01:30=5",
    "01:10=0 02:10=0 02:10=0 03:10=0,                 23:10=0 00:10=0 01:10=0 02:10=0",
    "01:30=1 02:00=2 02:00=2 02:30=3 02:00=4 02:00=4, 23:30=1 00:00=2 00:30=3 01:00=4",
    "01:30=1 02:30=2 03:30=3,                         23:30=1 00:30=2 02:30=3",
    "02:30=2 03:30=3,                                 01:30=2 02:30=3",
    "03:30=3 02:30=2 01:30=1,                         23:30=1 01:30=2 02:30=3",
    "02:30=2 01:30=1,                                 23:30=1 00:30=2",
  })
  void orderOfTheRowsSettlesTheRepeatedHour(String local, String utc) {
    Imported imported = importing(local);
    assertThat(imported.faults()).isEmpty();
    assertThat(
            imported.rows().stream()
                .map(row -> row.replaceAll(".*T(.....).*v(=\\d).*", "$1$2"))
                .collect(Collectors.joining(" ")))
        .isEqualTo(utc);
    assertThat(imported.result().stored() + imported.result().repeated())
        .isEqualTo(imported.result().read());
  }

  @ParameterizedTest
  @CsvSource({"02:00=1 02:30=2, 2", "01:00=0 02:10=1 02:10=2 02:10=3, 3"})
  void hourThatOrderDoesNotSettleIsRejected(String local, int rejected) {
    assertThat(importing(local).faults())
        .hasSize(rejected)
        .allMatch(fault -> fault.contains("is ambiguous"));
  }

  @Test
  void timeThatDoesNotExistIsRejectedByName() {
    Imported imported =
        Imported.of(
            "time,v\n2026-03-29 02:30,1\n2026-03-29 03:00,2\n",
            ImportOptions.builder().sensor("m").zone(MADRID));
    assertThat(imported.rows()).containsExactly("m 2026-03-29T01:00:00Z {v=2.0}");
    assertThat(imported.faults())
        .singleElement()
        .asString()
        .startsWith("2: the time 2026-03-29T02:30 does not exist in Europe/Madrid");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Europe/Madrid", "America/Los_Angeles", "Australia/Lord_Howe", "America/Havana"})
  void yearOfInterleavedSensorsComesBackExactlyInEitherOrder(String zoneName) {
    ZoneId zone = ZoneId.of(zoneName);
    Instant start = Instant.parse("2026-01-01T00:00:00Z");
    List<String> lines = new ArrayList<>();
    int count = 365 * 48;
    for (int i = 0; i < count; i++) {
      LocalDateTime wall = LocalDateTime.ofInstant(start.plusSeconds(1800L * i), zone);
      lines.add("a," + wall + "," + i);
      lines.add("b," + wall + "," + i);
    }
    for (List<String> order : List.of(lines, Lists.reverse(lines))) {
      Imported imported =
          Imported.of(
              "sensor,time,v\n" + String.join("\n", order), ImportOptions.builder().zone(zone));
      assertThat(imported.counts()).containsExactly(2L * count, 2L * count, 0L, 0L);
      imported
          .store()
          .timeSeries("READING_b")
          .scan(TimeRange.ALL)
          .forEach(
              row ->
                  assertThat(row.get(0))
                      .isEqualTo(
                          start.plusSeconds(1800 * row.require("v", Double.class).longValue())));
    }
  }
}
