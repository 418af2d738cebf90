package io.cistern.segment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.Nanos;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SegmentKeyTest {
  @Test
  void aQualifierBeginsWithItsInstantInIsoForm() {
    Random random = new Random(1);
    long[] units = {1, 1000, Nanos.PER_MILLI, Nanos.PER_SECOND, 60 * Nanos.PER_SECOND};
    SegmentKey key = new SegmentKey(SegmentKey.Origin.PUT, "writer", 7);
    for (int i = 0; i < 5000; i++) {
      long unit = units[i % units.length];
      long time = random.nextLong() / 2 / unit * unit;

      byte[] qualifier = key.toQualifier(time);

      assertThat(new String(qualifier, UTF_8)).isEqualTo(Nanos.toInstant(time) + " put writer +7");
      assertThat(SegmentKey.firstTime(qualifier)).isEqualTo(time);
    }
  }
}
