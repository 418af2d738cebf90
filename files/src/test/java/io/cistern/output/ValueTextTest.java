package io.cistern.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValueTextTest {
  private final Random random = new Random(1);

  @Test
  void aDecimalIsWrittenWithTheDigitsThatItWasMadeOf() {
    for (int i = 0; i < 50_000; i++) {
      BigDecimal decimal =
          BigDecimal.valueOf(random.nextLong(-9, 1L << random.nextInt(34)), random.nextInt(3, 6))
              .stripTrailingZeros();

      assertThat(ValueText.of(decimal.doubleValue()))
          .isEqualTo(decimal.setScale(Math.max(1, decimal.scale())).toPlainString());
    }
    assertThat(Stream.of(-0.0, Double.NaN, 1 / 0.0, 0.1 + 0.2, 2_147_483.647).map(ValueText::of))
        .containsExactly("-0.0", "NaN", "Infinity", "0.30000000000000004", "2147483.647");
  }

  @Test
  void anInstantIsWrittenAsTheJdkWritesIt() {
    int[] steps = {1, 1000, 1_000_000, 1_000_000_000};
    for (int i = 0; i < 50_000; i++) {
      int step = steps[i % steps.length];
      Instant time =
          Instant.ofEpochSecond(
              random.nextLong(-(1L << 36), 1L << 38), random.nextLong(1_000_000_000) / step * step);

      assertThat(ValueText.of(time)).isEqualTo(time.toString());
    }
  }
}
