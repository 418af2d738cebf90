package io.cistern.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.internal.number.DecimalSum;
import io.cistern.internal.number.Decimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SummaryTest {
  private static Summary of(double... values) {
    Summary summary = new Summary(List.of(Aggregate.values()));
    for (int i = 0; i < values.length; i++) {
      summary.add(i, values[i]);
    }
    return summary;
  }

  @Test
  void givesTheKnownAnswers() {
    Summary summary = new Summary(List.of(Aggregate.MEAN, Aggregate.TIME_WEIGHTED_MEAN));
    long[] seconds = {0, 10, 20, 40};
    for (int i = 0; i < 4; i++) {
      summary.add(seconds[i] * Nanos.PER_SECOND, 4 - i);
    }
    assertThat(summary.get(Aggregate.TIME_WEIGHTED_MEAN)).contains(2.25);
    assertThat(summary.get(Aggregate.MEAN)).contains(2.5);
    assertThat(of(108, 72, 25, 45, 62).get(Aggregate.VARIANCE_SAMPLE)).contains(968.3);
    assertThat(of(108, 72, 25, 45, 62).get(Aggregate.VARIANCE_POPULATION)).contains(774.64);
    assertThat(of(2, 4, 4, 4, 5, 5, 7, 9).get(Aggregate.STDDEV_POPULATION)).contains(2.0);
  }

  @Test
  void hasOnlyACountWithoutValues() {
    for (Aggregate aggregate : Aggregate.values()) {
      assertThat(of().get(aggregate))
          .isEqualTo(aggregate == Aggregate.COUNT ? Optional.of(0L) : Optional.empty());
    }
    assertThat(of(7).get(Aggregate.STDDEV_SAMPLE)).isEmpty();
    assertThat(of(7).get(Aggregate.TIME_WEIGHTED_MEAN)).contains(7.0);
  }

  @Test
  void sumsAndAveragesDecimalsExactly() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      Summary summary = of();
      BigDecimal expected = BigDecimal.ZERO;
      int count = 1 + random.nextInt(30);
      for (int i = 0; i < count; i++) {
        BigDecimal value = BigDecimal.valueOf(random.nextInt(), random.nextInt(round % 12 + 1));
        summary.add(i, value.doubleValue());
        expected = expected.add(value);
      }
      assertThat((BigDecimal) summary.get(Aggregate.SUM).orElseThrow())
          .isEqualByComparingTo(expected);
      assertThat(summary.get(Aggregate.MEAN))
          .contains(
              expected.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue());
    }
  }

  @Test
  void sumsAnyMixOfShortAndNoisyValuesAsTheirShortestDecimals() {
    Random random = new Random(2);
    for (int round = 0; round < 60; round++) {
      DecimalSum sum = new DecimalSum();
      BigDecimal expected = BigDecimal.ZERO;
      for (int i = 0; i < (round < 3 ? 100_000 : 300); i++) {
        double value =
            switch (round < 3 ? round : random.nextInt(5)) {
              case 0 -> 9.9e13 + random.nextInt();
              case 1 -> -9 - random.nextDouble();
              case 2 -> random.nextGaussian() * Math.pow(10, random.nextInt(24) - 6);
              case 3 -> random.nextInt() / Math.pow(10, random.nextInt(18));
              default -> Double.longBitsToDouble(random.nextLong() >>> 2);
            };
        sum.add(value);
        expected = expected.add(Decimals.shortest(value));
      }
      assertThat(sum.total()).isEqualByComparingTo(expected);
    }
  }

  @Test
  void keepsEveryDigitOfLongsAndReadsFloatsAsWritten() {
    Vector longs = new Vector("n", ColumnType.LONG);
    Vector floats = new Vector("f", ColumnType.FLOAT);
    Arrays.asList(Long.MAX_VALUE, null, Long.MAX_VALUE - 1).forEach(longs::add);
    Arrays.asList(0.1f, 1234.567f, null).forEach(floats::add);
    Summary whole = of();
    Summary real = of();
    whole.add(new long[3], longs, 0, 3);
    real.add(new long[3], floats, 0, 3);
    assertThat(whole.get(Aggregate.SUM)).contains(new BigDecimal("18446744073709551613"));
    assertThat(whole.get(Aggregate.MIN)).contains(Long.MAX_VALUE - 1);
    assertThat(whole.count()).isEqualTo(2);
    assertThat(real.get(Aggregate.SUM)).contains(new BigDecimal("1234.667"));
  }

  @Test
  void keepsTheVarianceOfLargeCloseValues() {
    assertThat(of(1e12 + 4, 1e12 + 7, 1e12 + 13, 1e12 + 16).get(Aggregate.VARIANCE_SAMPLE))
        .contains(30.0);
  }

  @Test
  void showsValuesThatAreNotFinite() {
    assertThat(of(1, Double.POSITIVE_INFINITY).get(Aggregate.SUM))
        .contains(Double.POSITIVE_INFINITY);
    for (Aggregate aggregate : EnumSet.complementOf(EnumSet.of(Aggregate.COUNT))) {
      assertThat(of(1, Double.NaN, 2).get(aggregate)).contains(Double.NaN);
    }
  }
}
