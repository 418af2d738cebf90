package io.cistern.unit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.formula.Rational;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
  @ParameterizedTest
  @CsvSource({
    "1, ft, m, 0.3048",
    "0.3048, m, Feet, 1",
    "254, mm, in, 10",
    "1, ccf, L, 2831.6846592",
    "1, m³, litres, 1000",
    "1, ML, mL, 1000000000",
    "1, cfs, L/s, 28.316846592",
    "1, gpm, L/h, 227.12470704",
    "3.6, m3/h, L/s, 1",
    "100, degC, °F, 212",
    "-40, degF, C, -40",
    "0, degC, K, 273.15",
    "1, bar, kPa, 100",
    "645.16, psi, kPa, 4448.2216152605",
    "1500, uS/cm, mS/cm, 1.5",
    "1, mg/L, g/m3, 1",
    "1, km2, m2, 1000000",
    "1, kWh, MJ, 3.6",
    "1, %, ppm, 10000",
    "7, pH, ph, 7"
  })
  void convertsExactly(String value, String from, String to, String expected) {
    Rational number = Rational.parse(value).orElseThrow();
    assertThat(Units.conversion(from, to).map(f -> f.evaluate(i -> number)).orElse(number))
        .hasToString(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"furlongs", "", "m^999999999", "m/", "m l x", "12"})
  void refusesAnUnknownUnitByName(String name) {
    assertThatThrownBy(() -> Units.check(name)).hasMessageStartingWith("Cannot use the unit '");
  }

  @Test
  void refusesUnitsOfDifferentThings() {
    assertThatThrownBy(() -> Units.conversion("ft", "L"))
        .hasMessage("Cannot convert ft to L: they measure different things");
    assertThatThrownBy(() -> Units.conversion("NTU", "%")).hasMessageContaining("different things");
    assertThatThrownBy(() -> Volumes.litersPer("m")).hasMessageContaining("Cannot measure water");
  }

  @Test
  void registersCountInMultiplesAndWriteCubicMetresAsCm() {
    assertThat(Volumes.litersPer("100 GAL")).isEqualByComparingTo("378.5411784");
    assertThat(Volumes.litersPer("10 CF")).isEqualByComparingTo("283.16846592");
    assertThat(Volumes.litersPer("CM")).isEqualByComparingTo("1000");
    assertThat(Volumes.find("cm")).isEmpty();
  }
}
