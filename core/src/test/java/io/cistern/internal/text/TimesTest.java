package io.cistern.internal.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimesTest {
  private static final ZoneId MADRID = ZoneId.of("Europe/Madrid");

  @ParameterizedTest
  @CsvSource({
    "2016-07-01, 2016-06-30T22:00:00Z",
    "2016-01-01 08:30, 2016-01-01T07:30:00Z",
    "2016-10-30T02:30:00+01:00, 2016-10-30T01:30:00Z",
    "2016-07-01t00:00:00.000000001z, 2016-07-01T00:00:00.000000001Z"
  })
  void readsDatesLocalTimesAndInstants(String text, Instant expected) {
    assertThat(Times.parse(text, () -> MADRID)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "2016-03-27T02:30, does not exist in Europe/Madrid",
    "2016-10-30T02:30, occurs twice in Europe/Madrid",
    "01/07/2016, Cannot read the time 01/07/2016",
    "2016-02-30, Cannot read the time 2016-02-30"
  })
  void neverGuesses(String text, String message) {
    assertThatThrownBy(() -> Times.parse(text, () -> MADRID)).hasMessageContaining(message);
  }
}
