package io.cistern.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DecimalColumnTest {
  @Test
  void sumsAndRangesAgreeWithTheValuesHoweverOftenOneRepeats() {
    Random random = new Random(1);
    for (int round = 0; round < 600; round++) {
      long usual = random.nextInt(3) * 35L - 35;
      double share = random.nextDouble();
      long[] tenths = new long[1 + random.nextInt(600)];
      Arrays.setAll(tenths, row -> random.nextDouble() < share ? usual : random.nextInt(900) - 200);
      tenths[random.nextInt(tenths.length)] = 1;
      DecimalColumn decoded = segment(tenths).decimals("v", ColumnType.DOUBLE).get();
      DecimalColumn column = round % 2 == 0 ? decoded : decoded.compact();

      for (int i = 0; i < 20; i++) {
        int from = random.nextInt(tenths.length);
        int to = from + random.nextInt(tenths.length - from + 1);
        assertThat(column.sum(from, to) * Math.pow(10, 1 - column.places()))
            .isEqualTo((double) Arrays.stream(tenths, from, to).sum());
        int end = Math.max(from + 1, to);
        assertThat(column.extremes(from, end))
            .containsExactly(
                Arrays.stream(tenths, from, end).min().getAsLong() / 10.0,
                Arrays.stream(tenths, from, end).max().getAsLong() / 10.0);
        double low = (random.nextInt(900) - 500) / (random.nextBoolean() ? 10.0 : 7.0);
        double high = low + random.nextInt(60);
        assertThat(column.rowsWithin(low, high))
            .isEqualTo(
                IntStream.range(0, tenths.length)
                    .filter(row -> tenths[row] / 10.0 >= low && tenths[row] / 10.0 <= high)
                    .toArray());
      }
    }
  }

  @Test
  void onlyUnitsWithinSixteenBitsOfEachOtherAreCompact() {
    DecimalColumn widest = segment(new long[] {-7, 65_528}).decimals("v", ColumnType.DOUBLE).get();
    DecimalColumn wider = segment(new long[] {-7, 65_529}).decimals("v", ColumnType.DOUBLE).get();

    assertThat(widest.compact().extremes(0, 2)).containsExactly(-0.7, 6552.8);
    assertThat(widest.compact().rowsWithin(6552.8, Double.POSITIVE_INFINITY)).containsExactly(1);
    assertThat(widest.compact().rowsWithin(Double.NEGATIVE_INFINITY, -0.7)).containsExactly(0);
    assertThat(wider.compact()).isNull();
  }

  private static Segment segment(long[] tenths) {
    Batch batch = new Batch();
    Vector values = batch.addColumn("v", ColumnType.DOUBLE);
    for (int row = 0; row < tenths.length; row++) {
      batch.addTime(row);
      values.addDouble(tenths[row] / 10.0);
    }
    return Segment.open(Segment.encode(batch));
  }
}
