package io.cistern.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineTest {
  private static Pipeline pipeline(String... formulas) {
    return new Pipeline(
        Stream.of(formulas)
            .map(
                text ->
                    Pipeline.Step.of(
                        "step",
                        Formula.parse(text),
                        n -> n.equals("v") ? new Pipeline.Previous() : new Pipeline.ColumnAt(1)))
            .toList());
  }

  private static double apply(double value, String... formulas) {
    return pipeline(formulas).apply(new double[][] {{value}}, 1)[0];
  }

  @Test
  void correctionsAreRightAsDecimals() {
    assertThat(apply(100, "v * 1.04")).isEqualTo(104);
    assertThat(apply(0.3, "v - 0.2")).isEqualTo(0.1);
    assertThat(apply(0.1, "v * 3 - 0.3")).isEqualTo(0);
    assertThat(apply(1.1, "v / 0.3048", "v * 0.3048")).isEqualTo(1.1);
    assertThat(apply(12.48, "v / 1.04")).isEqualTo(12);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "v * 1.04",
        "v - 0.2;v / 0.3048",
        "v - w",
        "v * 3 - w;v * 9 / 5 + 32",
        "(v + 1) / (w * w + 0.5) - v^3",
        "max(v, w) - min(v, 0.3) + abs(-w)",
        "round(v * 10) / 10",
        "sqrt(abs(v)) * 2.5 + abs(w)^1.5"
      })
  void givesTheDoubleNearestToTheExactResult(String chain) {
    String[] formulas = chain.split(";", -1);
    Random random = new Random(chain.hashCode());
    double[][] columns = new double[2][6000];
    for (double[] column : columns) {
      Arrays.setAll(column, row -> value(random, row % 6));
    }
    List<Formula> parsed = Stream.of(formulas).map(Formula::parse).toList();
    double[] expected = new double[columns[0].length];
    for (int row = 0; row < expected.length; row++) {
      Rational value = Rational.shortest(columns[0][row]);
      Rational other = Rational.shortest(columns[1][row]);
      for (Formula formula : parsed) {
        Rational before = value;
        value = formula.evaluate(i -> formula.names().get(i).equals("v") ? before : other);
      }
      expected[row] = value.doubleValue();
    }
    assertThat(pipeline(formulas).apply(columns, expected.length)).containsExactly(expected);
  }

  private static double value(Random random, int kind) {
    return switch (kind) {
      case 0 -> random.nextInt(7) / 10.0;
      case 1 -> (random.nextInt(2_000_000) - 1_000_000) / 1000.0;
      case 2 -> random.nextGaussian() * 60;
      case 3 -> Math.scalb(1.0, random.nextInt(100) - 40);
      case 4 -> (float) random.nextDouble();
      default -> random.nextDouble() * Math.pow(10, random.nextInt(40) - 20);
    };
  }

  @Test
  void aValueThatIsNotANumberStaysSo() {
    assertThat(apply(Double.NaN, "v * 2")).isNaN();
    assertThat(apply(Double.POSITIVE_INFINITY, "min(v, 2)")).isNaN();
    assertThat(apply(Double.NaN, "5")).isEqualTo(5);
  }

  @Test
  void aStepWithoutAResultIsNamedWithItsRow() {
    assertThatThrownBy(() -> pipeline("v - 0.3", "1 / (1 / v)").apply(new double[][] {{1, 0.3}}, 2))
        .hasMessage("step (1 / (1 / v)) fails: division by zero")
        .isInstanceOfSatisfying(Pipeline.StepException.class, e -> assertThat(e.row()).isOne());
    assertThatThrownBy(() -> apply(0, "1 / v", "0 * v")).hasMessageContaining("division by zero");
    assertThat(apply(0, "1 / v", "5")).isEqualTo(5);
    assertThatThrownBy(() -> apply(1e300, "v * v")).hasMessageContaining("too large");
  }
}
