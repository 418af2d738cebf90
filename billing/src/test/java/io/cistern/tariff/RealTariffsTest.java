package io.cistern.tariff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Public OWRS files, and the bills that the specification's reference program gave for them. */
class RealTariffsTest {
  private static Path folder() {
    String data = System.getProperty("cistern.realData", "");
    assumeFalse(data.isBlank(), "the system property cistern.realData names no folder");
    return Path.of(data, "tariffs");
  }

  @Test
  void everyCaseAgreesWithTheReferenceProgram() {
    Cases cases = Cases.open(folder().resolve("cases.csv"));
    int expected = cases.columns().indexOf("expected");
    List<Cases.Priced> rows = cases.toList();
    assertThat(rows).hasSize(10_427);
    for (Cases.Priced row : rows) {
      assertThat(row.error()).as("%s", row.cells()).isEmpty();
      assertThat(row.amount().orElseThrow().doubleValue())
          .as("%s", row.cells())
          .isCloseTo(Double.parseDouble(row.cells().get(expected)), within(1e-6));
    }
  }

  @Test
  void everyValidFileCanBeAdded() throws IOException {
    try (Stream<Path> files = Files.list(folder().resolve("valid"))) {
      assertThat(files.map(Tariff::read)).hasSize(239).allSatisfy(Tariff::check);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "california-water-service-company-antelope-valley-other-cwscav-2017-01-01-2, 17",
    "olivenhain-municipal-water-district-03-31-2018, 247",
    "roseville-city-of-07-01-2017, 50",
    "santa-monica-city-of-smc-2018-01-03, 10"
  })
  void aBrokenFileIsRefusedWithItsLine(String name, int line) {
    Path file = folder().resolve("broken").resolve(name + ".owrs");
    assertThatThrownBy(() -> Tariff.read(file))
        .hasMessageStartingWith("Cannot read " + file + ", line " + line + ": ");
  }
}
