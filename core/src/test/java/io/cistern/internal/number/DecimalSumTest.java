package io.cistern.internal.number;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalSumTest {
  @Test
  void manyValuesAtOnceAddUpToTheirExactDecimals() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      long[] bits = new long[random.nextInt(8000)];
      long most = round % 4 == 0 ? 900_000_000_000_000L : 5000;
      BigDecimal expected = BigDecimal.ZERO;
      for (int i = 0; i < bits.length; i++) {
        int scale = round % 4 == 0 ? 0 : random.nextInt(300) == 0 ? random.nextInt(6) : 1;
        BigDecimal value = BigDecimal.valueOf(random.nextLong(-most / 9, most), scale);
        bits[i] = Double.doubleToRawLongBits(value.doubleValue());
        expected = expected.add(value);
      }
      DecimalSum sum = new DecimalSum();

      for (int times = 0; times < 4; times++) {
        sum.addAll(bits, 0, bits.length);
      }

      assertThat(sum.total()).isEqualByComparingTo(expected.multiply(BigDecimal.valueOf(4)));
    }
  }
}
