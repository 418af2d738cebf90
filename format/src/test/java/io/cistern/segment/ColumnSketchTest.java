package io.cistern.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ColumnSketchTest {
  @Test
  void aRangeThatItDecidesHasTheRowsThatTheValuesGive() {
    Random random = new Random(1);
    int decided = 0;
    int undecided = 0;
    for (int round = 0; round < 1000; round++) {
      double size = Math.pow(10, random.nextInt(560) - 280);
      double middle = random.nextBoolean() ? 0 : size * Math.pow(10, random.nextInt(14));
      double[] values = new double[20 + random.nextInt(300)];
      Arrays.setAll(values, row -> row % 3 == 0 ? middle : middle + size * random.nextGaussian());
      ColumnSketch sketch = ColumnSketch.of(values).get();
      for (int i = 0; i < 20; i++) {
        double low = bound(random, values, size);
        double high = bound(random, values, size);

        Optional<int[]> rows = sketch.rowsWithin(low, high);

        if (rows.isPresent()) {
          assertThat(rows.get())
              .isEqualTo(
                  IntStream.range(0, values.length)
                      .filter(row -> values[row] >= low && values[row] <= high)
                      .toArray());
        }
        decided += rows.isPresent() && rows.get().length > 0 ? 1 : 0;
        undecided += rows.isPresent() ? 0 : 1;
      }
    }
    assertThat(decided).isGreaterThan(1000);
    assertThat(undecided).isGreaterThan(1000);
  }

  @Test
  void zerosAreToldFromWhatIsAboveThem() {
    ColumnSketch sketch = ColumnSketch.of(new double[] {0, 3.25, -0.0, 0.5}).get();

    assertThat(sketch.rowsWithin(Double.MIN_VALUE, Double.POSITIVE_INFINITY).get())
        .containsExactly(1, 3);
  }

  @Test
  void valuesWithoutAFiniteSpreadHaveNone() {
    double[][] columns = {
      {},
      {2, 2},
      {1, Double.NaN, 2},
      {1, Double.POSITIVE_INFINITY},
      {-Double.MAX_VALUE, Double.MAX_VALUE},
      {0, Double.MIN_VALUE}
    };

    assertThat(Arrays.stream(columns).map(ColumnSketch::of)).containsOnly(Optional.empty());
  }

  /** Returns a value of the column, its neighbour, a number among them, or an infinite one. */
  private static double bound(Random random, double[] values, double size) {
    double value = values[random.nextInt(values.length)];
    double[] bounds = {
      value,
      Math.nextUp(value),
      Math.nextDown(value),
      value + size * random.nextGaussian(),
      value + size * random.nextGaussian(),
      Double.NEGATIVE_INFINITY,
      Double.POSITIVE_INFINITY
    };
    return bounds[random.nextInt(bounds.length)];
  }
}
