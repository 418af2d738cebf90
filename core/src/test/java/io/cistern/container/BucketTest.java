package io.cistern.container;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BucketTest {
  @ParameterizedTest
  @CsvSource({
    "1, 96, 900000, MONTH",
    "1, 600, 1000, DAY",
    "1, 600, 50, HOUR",
    "30, 600, 1000, MONTH",
    "30, 8640, 10000, DAY"
  })
  void theBucketFollowsThePaceOfTheReadings(int days, int eachDay, long millis, Bucket expected) {
    Batch readings = new Batch();
    for (int day = 0; day < days; day++) {
      for (int i = 0; i < eachDay; i++) {
        readings.addTime((day * 86_400_000L + i * millis) * Nanos.PER_MILLI);
      }
    }

    assertThat(Bucket.suiting(readings)).isEqualTo(expected);
  }
}
