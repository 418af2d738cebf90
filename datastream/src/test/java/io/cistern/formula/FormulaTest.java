package io.cistern.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.CisternException;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulaTest {
  private static Rational evaluate(String text) {
    return Formula.parse(text).evaluate(index -> Rational.of(3 + index));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          0.1 + 0.2; 0.3
          1/x*x; 1
          x - y - 1; -2
          -x^2; -9
          2^x^2; 512
          2**-2; 0.25
          x/y/2; 0.375
          .5e1 * (x + 1.); 20
          "Volt(1)" * `b c`; 12
          round(2.5) + round(3.5) + floor(-0.5) + ceiling(0.1); 6
          MAX(x, min(y, 10)) + abs(-1); 5
          sqrt(x*x) + 4^0.5 + log10(100); 7
          """)
  void calculatesExactly(String text, String expected) {
    assertThat(evaluate(text)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v +| it ends too soon
          v 2| unexpected '2' at character 3
          1,5| unexpected ',' at character 2
          $3| unexpected '$' at character 1
          v; 1| unexpected ';'
          System.exit(1)| is not one of the functions
          max(1)| max takes two values
          v/0| division by zero
          9^9^9| an exponent is beyond 1000
          (9^999)^999| more than 8192 bits
          1e999999999| too many digits
          sqrt(-1)| not a finite number
          """)
  void refusesWithTheCause(String text, String cause) {
    assertThatThrownBy(() -> Formula.parse(text))
        .isInstanceOf(CisternException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void limitsSizeAndNesting() {
    assertThat(evaluate("(".repeat(50) + "x" + ")".repeat(50))).hasToString("3");
    assertThat(evaluate("x" + "+x".repeat(499))).hasToString("1500");
    assertThatThrownBy(() -> evaluate("(".repeat(51) + "x" + ")".repeat(51)))
        .hasMessageContaining("nested more than 50 deep");
    assertThatThrownBy(() -> evaluate("-".repeat(900) + "x")).hasMessageContaining("nested");
    assertThatThrownBy(() -> evaluate("x" + "+x".repeat(500))).hasMessageContaining("than 1000");
    assertThatThrownBy(() -> evaluate("x".repeat(10_001))).hasMessageContaining("longer than");
  }

  @Test
  void fractionsAgreeWithBigIntegersAcrossTheLimitOfALong() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      BigInteger a = whole(random).multiply(BigInteger.valueOf(random.nextInt(3) - 1L));
      BigInteger b = whole(random);
      BigInteger c = whole(random).multiply(BigInteger.valueOf(random.nextBoolean() ? 1 : -1));
      BigInteger d = whole(random);
      Rational x = Rational.of(a, b);
      Rational y = Rational.of(c, d);
      assertThat(x.add(y)).isEqualTo(Rational.of(a.multiply(d).add(c.multiply(b)), b.multiply(d)));
      assertThat(x.multiply(y)).isEqualTo(Rational.of(a.multiply(c), b.multiply(d)));
      assertThat(x.divide(y)).isEqualTo(Rational.of(a.multiply(d), b.multiply(c)));
      assertThat(x.subtract(x)).isEqualTo(Rational.ZERO);
      assertThat(x.compareTo(y)).isEqualTo(a.multiply(d).compareTo(c.multiply(b)));
      assertThat(x.doubleValue()).isEqualTo(Double.parseDouble(x.toDecimal().toString()));
      assertThat(x.whole(RoundingMode.HALF_EVEN))
          .isEqualTo(Rational.of(x.round(0, RoundingMode.HALF_EVEN)));
    }
  }

  private static BigInteger whole(Random random) {
    return new BigInteger(random.nextInt(70), random).add(BigInteger.ONE);
  }
}
