package io.cistern.town;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.math.Stats;
import io.cistern.column.Batch;
import io.cistern.internal.number.Decimals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TownTest {
  @TempDir Path folder;

  @Test
  void valuesFollowTheStatedDistributions() {
    Batch readings = Town.of(1, 1000, 96).readings(0);
    double[] liters = values(readings, 0);
    Stats psi = Stats.of(values(readings, 1));

    assertThat(Arrays.stream(liters).filter(v -> v == 0).count() / 96_000.0)
        .isCloseTo(0.5, within(0.01));
    assertThat(Stats.meanOf(liters)).isCloseTo(6, within(0.15));
    assertThat(psi.mean()).isBetween(60.0, 65.0);
    assertThat(psi.sampleStandardDeviation()).isCloseTo(0.8, within(0.02));
    assertThat(Arrays.stream(liters).map(v -> Decimals.shortest(v).scale()).max()).hasValue(1);
  }

  @Test
  void aDayIsTheSameAloneAsWithinTheWhole() {
    Town town = Town.of(3, 4, 24).withJitter(true).withNoise(true);
    Batch part = town.readings(2).slice(48, 72);

    assertThat(Arrays.copyOf(part.times(), 24)).isEqualTo(town.day(2, 2).times());
    assertThat(values(part, 0)).isEqualTo(values(town.day(2, 2), 0));
    assertThat(values(part, 0)).isNotEqualTo(values(town.day(1, 2), 0));
    assertThat(values(part, 0)).isNotEqualTo(values(town.withSeed(2).day(2, 2), 0));
  }

  @Test
  void jitteredTimesStillRiseAndStayInTheirDays() {
    Town town = Town.of(1, 2, 1440).withJitter(true);
    Batch readings = town.readings(0);

    assertThat(readings.isRising()).isTrue();
    assertThat(readings.times()).isNotEqualTo(town.withJitter(false).readings(0).times());
    assertThat(readings.time(readings.size() - 1)).isLessThan(town.range().toNanos());
  }

  @Test
  void theDayOnWhichClocksGoBackHasFourMoreReadings() {
    Town town = Town.of(1, 2, 96).startingOn(LocalDate.of(2026, 10, 25), ZoneId.of("Europe/Rome"));

    assertThat(town.day(0, 0).size()).isEqualTo(100);
    assertThat(town.slots()).isEqualTo(196);
  }

  @Test
  void bothOrdersOfTheFileHoldTheSameRows() throws IOException {
    Town town = Town.of(3, 2, 4);
    TownFiles files = new TownFiles(folder);
    files.write(town, TownFiles.Sort.METER);
    List<String> byMeter = Files.readAllLines(files.readings());
    files.write(town, TownFiles.Sort.TIME);
    List<String> byTime = Files.readAllLines(files.readings());

    assertThat(byTime).hasSize(25).containsExactlyInAnyOrderElementsOf(byMeter);
    assertThat(byMeter.get(2)).startsWith("m1,2026-06-01T06:00:00Z,");
    assertThat(byTime.get(2)).startsWith("m2,2026-06-01T00:00:00Z,");
  }

  @Test
  void refusesASpacingThatIsNotWholeSeconds() {
    assertThatThrownBy(() -> Town.of(1, 1, 7)).hasMessageContaining("7 readings a day");
  }

  private static double[] values(Batch readings, int column) {
    return IntStream.range(0, readings.size())
        .mapToDouble(readings.column(column)::getDouble)
        .toArray();
  }
}
