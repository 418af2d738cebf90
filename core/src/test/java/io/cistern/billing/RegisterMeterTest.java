package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.common.base.Splitter;
import io.cistern.column.Nanos;
import io.cistern.text.Times;
import io.cistern.usage.Read;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegisterMeterTest {
  private final Utility town = new Utility();

  @BeforeEach
  void openAccount() {
    town.account("A", "m");
    town.meters("m kind=register");
  }

  @Test
  void boundaryReadsAreTheLastAtOrBeforeHoweverFarBack() {
    town.daily("m", "2021-02-01", 900, 1000);
    town.hourly("m", "2026-06-30T23:00", 1100, 1200, 1300);
    Bill bill = town.bill("2026-06");
    assertThat(Utility.brief(bill)).isEqualTo("A billed 200 L 2.00");
    assertThat(bill.basis().uses().get(0).boundaries())
        .extracting(Read::time)
        .containsExactly(Utility.at("2021-02-02"), Utility.at("2026-07-01"));
  }

  @Test
  void periodWithOnlyItsOpeningReadIsHeld() {
    town.daily("m", "2026-05-31", 900, 1000);
    town.read("m", "2026-07-02", 1500);
    assertThat(town.bill("2026-06").reason()).contains("no reading");
  }

  @Test
  void smallFallIsNettedOffButNegativePeriodIsHeld() {
    town.meters("m unit=m3");
    town.daily("m", "2026-06-28", 48.31, 48.21, 48.5, 48.4, 48.35);
    Bill june = town.bill("2026-06");
    assertThat(Utility.brief(june)).isEqualTo("A billed 90 L 0.90");
    assertThat(june.flags()).containsExactly("reverse_flow");
    assertThat(town.bill("2026-07").reason()).contains("went back by 50 L");
  }

  @Test
  void reverseFlowAcrossTheRolloverIsNettedOff() {
    town.meters("m wraps_at=65536");
    town.daily("m", "2026-06-10", 65500, 2, 65534, 10);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 46 L 0.46");
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 9_999_999, Double.NaN})
  void readsOffTheTrackAreIgnoredAcrossBoundaries(double wrong) {
    town.daily("m", "2026-05-10", 5000, 5100, 5200);
    town.steady("m", "2026-05-13", "2026-06-20", Duration.ofDays(1), wrong);
    town.daily("m", "2026-06-20", 5900, 6000);
    assertThat(town.briefs("2026-05")).containsExactly("A billed 200 L 2.00");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 800 L 8.00");
  }

  @Test
  void fallIsHeldUntilItIsKnownToReturn() {
    town.daily("m", "2026-05-28", 5000, 5100, 5200, 0, 0, 0);
    assertThat(town.bill("2026-05").reason()).contains("probably a new meter");
    assertThat(town.bill("2026-06").reason()).contains("probably a new meter");

    town.read("m", "2026-06-05", 5300);
    assertThat(town.briefs("2026-05")).containsExactly("A billed 200 L 2.00");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 100 L 1.00");
  }

  @Test
  void lastingJumpDoesNotBecomeBelievableWithTime() {
    town.hourly("m", "2026-06-10", 100, 110, 50_000, 50_010, 50_020, 50_030, 0, 50_040);
    assertThat(town.bill("2026-06").reason()).contains("jumped from 110 to 50000");
  }

  @Test
  void newMeterThatClimbsPastTheOldValueHasNotReturned() {
    town.daily("m", "2026-06-10", 600, 700, 0, 400, 800, 1200);
    town.daily("m", "2026-07-01", 2000, 2500);
    assertThat(town.bill("2026-06").reason()).contains("fell from 700 to 0");
    assertThat(town.briefs("2026-07")).containsExactly("A billed 500 L 5.00");
  }

  @Test
  void rolloverMustBeBelievable() {
    town.meters("m wraps_at=1000000");
    town.hourly("m", "2026-06-10", 7100, 7130, 0, 12);
    assertThat(town.bill("2026-06").reason()).contains("probably a new meter");
  }

  @Test
  void readAboveTheWrapIsNeverBelieved() {
    town.meters("m wraps_at=65536");
    town.daily("m", "2026-06-10", 65530, 9, 200_000);
    assertThat(town.bill("2026-06").reason()).contains("jumped from 9 to 200000", "wraps_at");

    town.read("m", "2026-06-13", 20);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 26 L 0.26");
  }

  @Test
  void registerMayRollOverManyTimes() {
    town.meters("m wraps_at=1000");
    town.daily(
        "m",
        "2026-06-01",
        IntStream.rangeClosed(0, 30).mapToDouble(day -> day * 170 % 1000).toArray());
    assertThat(town.briefs("2026-06")).containsExactly("A billed 5100 L 51.00");
  }

  @Test
  void realRegisterThatDropsToZeroBillsItsTrueUsage() throws IOException {
    String data = System.getProperty("cistern.realData", "");
    assumeFalse(data.isBlank(), "cistern.realData does not name the folder of real files");
    ZoneId zone = ZoneId.of("Europe/Amsterdam");
    List<List<String>> rows =
        Files.readAllLines(Path.of(data, "water", "homewizard.csv")).stream()
            .skip(1)
            .map(Splitter.on(',')::splitToList)
            .toList();
    town.meters("m unit=dL");
    town.write(
        "m",
        rows.stream().mapToLong(row -> Nanos.of(Times.parse(row.get(0), () -> zone))).toArray(),
        rows.stream().mapToDouble(row -> Double.parseDouble(row.get(1))).toArray());

    assertThat(
            IntStream.rangeClosed(4, 7)
                .mapToObj(
                    month ->
                        Utility.brief(
                            town.bill(BillingPeriod.month(YearMonth.of(2025, month), zone)))))
        .containsExactly(
            "A billed 14299.4 L 142.99",
            "A billed 10164.6 L 101.65",
            "A billed 9632.4 L 96.32",
            "A held");
  }
}
