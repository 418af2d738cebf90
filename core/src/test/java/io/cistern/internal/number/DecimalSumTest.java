package io.cistern.internal.number;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.segment.LongDecimalSum;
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

  /** Jackson prints the shortest decimal by another method. */
  @Test
  void aLongDoubleCountsAsTheDecimalThatIsPrinted() {
    Random random = new Random(2);
    DecimalSum all = new DecimalSum();
    BigDecimal expected = BigDecimal.ZERO;
    for (int i = 0; i < Integer.getInteger("cistern.doubles", 200_000); i++) {
      double near =
          switch (i % 5) {
            case 0 -> Math.scalb(1.0, random.nextInt(-35, 55));
            case 1 -> Double.parseDouble(random.nextInt(1, 1000) + "e" + random.nextInt(-13, 15));
            // Few bits after the point put a double midway between two decimals.
            case 2 -> Math.scalb((double) random.nextLong(1L << 40, 1L << 53), -random.nextInt(12));
            default -> Math.scalb(random.nextDouble(), random.nextInt(-35, 55));
          };
      double value =
          Double.longBitsToDouble(Double.doubleToLongBits(near) + random.nextInt(-1, 2))
              * (random.nextInt(4) == 0 ? -1 : 1);
      LongDecimalSum one = new LongDecimalSum();
      boolean inRange = Math.abs(value) >= 1e-9 && Math.abs(value) < 1e15;

      assertThat(one.add(value)).isEqualTo(inRange);
      assertThat(one.total())
          .isEqualByComparingTo(inRange ? Decimals.shortest(value) : BigDecimal.ZERO);
      all.add(value);
      expected = expected.add(Decimals.shortest(value));
    }
    assertThat(all.total()).isEqualByComparingTo(expected);
  }
}
