package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import io.cistern.column.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Interval meters whose readings are not quite one for each slot. Most use 10 L an hour. */
class IntervalFaultsTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration DAY = Duration.ofDays(1);
  private static final BillingPeriod THREE_DAYS = Utility.days("2026-06-01", "2026-06-04");

  private final Utility town = new Utility();

  @BeforeEach
  void openAccount() {
    town.account("A", "m");
  }

  @Test
  void meterWithWanderingStampsThatDiesIsHeld() {
    Random random = new Random(1);
    at(hours(0, 5 * 24), hour -> random.nextInt(31), 10);
    assertThat(town.bill("2026-06").reason()).contains("600 of 720 readings are missing");
  }

  @Test
  void readingStampedSecondsEarlyCountsInItsOwnHour() {
    at(hours(-4, 77), hour -> hour == 0 ? -2 : hour == 72 ? -3 : hour % 3, 10);
    assertThat(brief()).isEqualTo("A billed 720 L 7.20");
  }

  @Test
  void changeOfPaceInventsNoGap() {
    town.steady("m", "2026-06-01", "2026-06-01T08:00", HOUR, 40);
    town.steady("m", "2026-06-01T08:00", "2026-06-04", Duration.ofMinutes(15), 10);
    assertThat(brief()).isEqualTo("A billed 2880 L 28.80");
  }

  @Test
  void everySecondReadingLostIsNoChangeOfPace() {
    town.steady("m", "2026-06-01", "2026-06-28", HOUR, 10);
    town.steady("m", "2026-06-28", "2026-07-01", HOUR.multipliedBy(2), 10);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 7200 L 72.00");
  }

  @Test
  void readingThatCarriesTheWaterOfGapLeavesNothingToFill() {
    at(hours(0, 72).filter(hour -> hour < 30 || hour > 36), hour -> 0, 10);
    town.read("m", "2026-06-02T12:00", 70);
    assertThat(brief()).isEqualTo("A billed 720 L 7.20");
  }

  @Test
  void catchUpAcrossBoundaryIsSharedAndRevisesTheMonthBefore() {
    town.steady("m", "2026-06-01", "2026-06-29", HOUR, 10);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 7200 L 72.00");
    town.steady("m", "2026-07-03", "2026-08-01", HOUR, 10);
    town.read("m", "2026-07-02T23:00", 1200);
    assertThat(town.briefs("2026-07"))
        .containsExactly("A estimated 7560 L 75.60", "A estimated 7320 L 73.20 r2 +1.20");
  }

  @ParameterizedTest
  @CsvSource({
    "2026-06-02T06:00,-15000,15020",
    "2026-06-02T06:00,15020,-15000",
    "2026-06-02T06:00,-5,25"
  })
  void negativeReadingAndItsReboundAreNetted(String time, double first, double second) {
    at(hours(0, 72), hour -> 0, 10);
    town.hourly("m", time, first, second);
    assertThat(brief()).isEqualTo("A billed 720 L 7.20");
  }

  @ParameterizedTest
  @CsvSource({"180,,1h", "180,,", "3540,240,1h", "3540,240,", "1800,,1h"})
  void moreReadingsThanSlotsAreHeld(
      int secondsLate, @Nullable Double dayTotal, @Nullable String interval) {
    town.meters("m interval=" + Strings.nullToEmpty(interval));
    at(hours(0, 72), hour -> 0, 10);
    at(
        hours(0, 72).filter(hour -> dayTotal == null || hour % 24 == 23),
        hour -> secondsLate,
        dayTotal == null ? 10 : dayTotal);
    assertThat(town.bill(THREE_DAYS).reasonCode()).isEqualTo("extra_readings");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 10, 11})
  void dailyFileInTwoZonesIsHeld(int hoursApart) {
    town.steady("m", "2026-06-01", "2026-07-01", Duration.ofDays(1), 600);
    at(hours(0, 720).filter(hour -> hour % 24 == 24 - hoursApart), hour -> 0, 600);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("extra_readings");
  }

  @Test
  void meterWithoutPaceIsHeldWhenSilentUnlessItIsAnEventLogger() {
    Random random = new Random(2);
    at(hours(0, 240).filter(hour -> random.nextBoolean()), hour -> random.nextInt(3600), 10);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("silent");
    town.meters("m interval=irregular");
    assertThat(town.bill("2026-06").status()).isEqualTo(Bill.Status.BILLED);
  }

  @Test
  void meterWithoutPaceThatKeepsReportingIsBilled() {
    Random random = new Random(3);
    at(hours(0, 720), hour -> random.nextInt(3600), 10);
    town.meters("m kind=interval");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 7200 L 72.00");
  }

  @Test
  void flowAboveTheDefaultLimitOnSeveralDaysAsksForTheMetersOwn() {
    town.hourly(
        "m",
        "2026-06-01",
        hours(0, 720).mapToDouble(hour -> hour % 24 < 2 ? 30_000 : 2000).toArray());
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("max_flow");
    town.meters("m max_flow=50000");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 3120000 L 31200.00");
  }

  @Test
  void readingThatAloneIsSeveralUsualMonthsIsHeld() {
    town.steady("m", "2026-05-01", "2026-07-01", Duration.ofDays(1), 600);
    town.read("m", "2026-06-10", 95_000);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("outlier");
    town.read("m", "2026-06-10", 60_000);
    assertThat(town.bill("2026-06").flags()).containsExactly("high");
  }

  @Test
  void dayCounterAndDialAreHeldUntilTheirKindIsDeclared() {
    town.hourly(
        "m", "2026-06-01", hours(0, 72).mapToDouble(hour -> 10 * (hour % 24 + 1)).toArray());
    assertThat(town.bill(THREE_DAYS).reasonCode()).isEqualTo("day_counter");
    town.account("A", "dial");
    town.monthly("dial", "2026-07-01", 1000, 1018);
    assertThat(town.bill("2026-07").reasonCode()).isEqualTo("kind");
    town.meters("dial kind=register");
    assertThat(town.briefs("2026-07")).containsExactly("A billed 18 L 0.18");
  }

  @Test
  void monthsVolumeIsSharedBetweenItsTenants() {
    town.account("A", "");
    town.account("B", "");
    town.meters(
        "m kind=interval account_id=A to=2026-06-21",
        "m kind=interval account_id=B from=2026-06-21");
    town.monthly("m", "2026-04-01", 17_000, 19_000, 18_000, 18_500);
    assertThat(town.briefs("2026-06"))
        .containsExactly("A estimated 12000 L 120.00", "B estimated 6000 L 60.00");
  }

  @Test
  void leakThatBeganDuringGapIsNoCatchUp() {
    town.steady("m", "2026-05-01", "2026-06-08", DAY, 600);
    town.steady("m", "2026-06-20", "2026-07-01", DAY, 7000);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("missing");
  }

  @Test
  void gapThatIsFilledAfterItsCatchUpIsHeldUntilThatIsCorrected() {
    town.steady("m", "2026-05-01", "2026-06-10", DAY, 600);
    town.steady("m", "2026-06-21", "2026-07-01", DAY, 600);
    town.read("m", "2026-06-20", 6600);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 180.00");
    town.steady("m", "2026-06-10", "2026-06-20", DAY, 600);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("extra_readings");
    town.read("m", "2026-06-20", 600);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 180.00");
  }

  @Test
  void switchToCubicMetersIsHeldUntilLinksDeclareIt() {
    town.steady("m", "2026-03-15", "2026-06-29", DAY, 600);
    town.steady("m", "2026-06-29", "2026-09-01", DAY, 0.6);
    assertThat(town.bill("2026-06").reason()).contains("another scale since 2026-06-29");
    assertThat(town.bill("2026-08").reasonCode()).isEqualTo("unit");
    town.meters("m account_id=A to=2026-06-29 unit=L", "m account_id=A from=2026-06-29 unit=m3");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 180.00");
    assertThat(town.briefs("2026-07")).containsExactly("A billed 18600 L 186.00");
  }

  @Test
  void weekAtThousandTimesTheUseIsNoLeak() {
    town.steady("m", "2026-05-01", "2026-07-01", DAY, 400);
    town.steady("m", "2026-06-10", "2026-06-17", DAY, 400_000);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("outlier");
  }

  @Test
  void meterThatStartsSendingItsDialIsHeldButSlowRampIsBilled() {
    town.meters("m kind=interval");
    town.dial("m", "2026-05-01", "2026-06-24", 300, 5);
    town.dial("m", "2026-06-25", "2026-06-30", 51_000, 600);
    assertThat(town.bill("2026-05").status()).isEqualTo(Bill.Status.BILLED);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("kind");
  }

  @ParameterizedTest
  @CsvSource({"-14400,15600", "15600,-14400"})
  void reboundThreeDaysAwayIsNetted(double first, double second) {
    town.steady("m", "2026-06-01", "2026-07-01", DAY, 600);
    town.readsAt("m", "2026-06-10", first, "2026-06-13", second);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 180.00");
  }

  @Test
  void fileInTwoZonesThatBeginsOnTheLastDayIsHeld() {
    town.steady("m", "2026-06-01", "2026-07-01", DAY, 600);
    town.read("m", "2026-06-30T09:00", 600);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("extra_readings");
  }

  @Test
  void twinOfNextMonthsFirstReadingIsHeld() {
    town.daily("m", "2026-06-01", hours(0, 40).mapToDouble(day -> 500 + day % 3).toArray());
    town.daily("m", "2026-06-30T17:00", hours(30, 40).mapToDouble(day -> 500 + day % 3).toArray());
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("extra_readings");
  }

  @Test
  void catchUpAfterZerosFillsNoGapBeforeThem() {
    town.steady("m", "2026-05-01", "2026-06-10", DAY, 600);
    town.steady("m", "2026-06-11", "2026-06-20", DAY, 0);
    town.read("m", "2026-06-20", 6000);
    town.steady("m", "2026-06-21", "2026-07-01", DAY, 600);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 18000 L 180.00");
  }

  @Test
  void catchUpSoonAfterHolidayIsShared() {
    town.steady("m", "2026-05-01", "2026-07-10", DAY, 0);
    town.daily("m", "2026-06-09", 600, 600);
    town.read("m", "2026-07-10", 18_000);
    town.steady("m", "2026-07-11", "2026-08-01", DAY, 600);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 13200 L 132.00");
  }

  @Test
  void undeclaredDialOfEmptyHouseIsHeldDespiteZeros() {
    town.dial("m", "2026-03-01", "2026-04-30", 9000, 100);
    town.steady("m", "2026-05-01", "2026-07-01", DAY, 15_000);
    town.steady("m", "2026-06-12", "2026-06-19", DAY, 0);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("kind");
  }

  @Test
  void undeclaredDialThatStartsLateInTheMonthIsHeld() {
    town.steady("m", "2026-06-01", "2026-06-30T20:00", HOUR, 0);
    town.hourly("m", "2026-06-30T20:00", hours(1, 60).mapToDouble(hour -> 10 * hour).toArray());
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("kind");
  }

  @Test
  void newTenantOfDeadMonthlyMeterIsHeld() {
    town.account("A", "");
    town.meters("m kind=interval account_id=A from=2026-06-06");
    town.reads("m", "2026-01-02", DAY.multipliedBy(30), 17_000, 19_000, 18_000, 18_500);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("no_reading");
  }

  @Test
  void firstReadingThatMayCarryLastMonthsGapIsAnEstimateUntilThatIsFilled() {
    town.steady("m", "2026-05-01", "2026-05-31", DAY, 600);
    town.steady("m", "2026-06-01", "2026-07-01", DAY, 600);
    town.read("m", "2026-06-01", 850);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 18250 L 182.50");
    town.read("m", "2026-05-31", 600);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18250 L 182.50 r2 +0.00");
  }

  @Test
  void idleDaysThatEndInLostReadingAreAnEstimate() {
    town.steady("m", "2026-06-01", "2026-08-01", DAY, 600);
    town.steady("m", "2026-06-21", "2026-07-05", DAY, 0);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 12000 L 120.00");
    town.read("m", "2026-07-05", Double.NaN);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 12000 L 120.00 r2 +0.00");
  }

  @Test
  void idleEndIsAnEstimateUntilItsCatchUpOrOrdinaryUse() {
    town.account("B", "b");
    for (String sensor : List.of("m", "b")) {
      town.steady(sensor, "2026-06-01", "2026-06-30T16:00", HOUR, 25);
      town.steady(sensor, "2026-06-30T16:00", "2026-07-05", HOUR, 0);
    }
    assertThat(town.bills("2026-06")).extracting(Bill::flags).containsOnly(List.of("idle"));

    town.steady("m", "2026-07-05", "2026-07-20", HOUR, 25);
    town.steady("b", "2026-07-05", "2026-07-20", HOUR, 25);
    town.read("b", "2026-07-05", 105 * 25);
    assertThat(town.briefs("2026-06"))
        .containsExactly("A billed 17800 L 178.00 r2 +0.00", "B estimated 18000 L 180.00 r2 +2.00");
  }

  @Test
  void officeThatIsIdleEveryEveningIsBilledWhateverFollows() {
    town.hourly(
        "m",
        "2026-06-01",
        hours(0, 40 * 24)
            .mapToDouble(at -> at < 720 && at % 24 / 8 == 1 ? 20 + at % 2 : 0)
            .toArray());
    assertThat(town.briefs("2026-06")).containsExactly("A billed 4920 L 49.20");
    town.run("2026-07");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 4920 L 49.20");
  }

  @Test
  void monthWithoutAnyUseIsBilledAsItStands() {
    town.steady("m", "2026-05-01", "2026-06-01", DAY, 600);
    town.steady("m", "2026-06-01", "2026-07-05", DAY, 0);
    Bill june = town.bill("2026-06");
    assertThat(Utility.brief(june)).isEqualTo("A billed 0 L 0.00");
    assertThat(june.flags()).containsExactly("zero");
  }

  @Test
  void idleDaysThatEndInTheLargestReadingLeaveBothBillsEstimates() {
    town.steady("m", "2026-06-01", "2026-08-01", DAY, 600);
    town.steady("m", "2026-06-21", "2026-07-05", DAY, 0);
    town.read("m", "2026-07-05", 1100);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 12000 L 120.00");
    assertThat(town.briefs("2026-07")).containsExactly("A estimated 16700 L 167.00");
  }

  @Test
  void gapAmongIdleDaysMayHaveLostTheirCatchUp() {
    town.steady("m", "2026-06-01", "2026-06-21", DAY, 600);
    town.steady("m", "2026-06-21", "2026-07-05", DAY, 0);
    town.daily("m", "2026-07-08", 0, 600, 600, 600);
    assertThat(town.bill("2026-06").flags()).containsExactly("maybe_late");
  }

  @Test
  void catchUpOfMeterThatLosesReadingsIsAnEstimate() {
    town.steady("m", "2026-05-01", "2026-05-25", DAY, 600);
    town.steady("m", "2026-05-26", "2026-06-10", DAY, 600);
    town.read("m", "2026-06-19", 5400);
    town.steady("m", "2026-06-20", "2026-07-01", DAY, 600);
    assertThat(town.bill("2026-06").flags()).containsExactly("likely_catch_up");
  }

  @Test
  void newMeterThatSendsCubicMetresIsHeld() {
    town.account("A", "");
    town.meters("old account_id=A to=2026-06-10", "m account_id=A from=2026-06-10");
    town.steady("old", "2026-06-01", "2026-06-10", DAY, 600);
    town.daily("m", "2026-06-10", hours(0, 21).mapToDouble(day -> (551 + day % 2) / 1e3).toArray());
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("unit");
  }

  private String brief() {
    return Utility.brief(town.bill(THREE_DAYS));
  }

  private static IntStream hours(int from, int to) {
    return IntStream.range(from, to);
  }

  /** Writes one value at some hours from 1 June, each some seconds late. */
  private void at(IntStream hours, IntUnaryOperator secondsLate, double value) {
    long start = Nanos.of(Utility.at("2026-06-01"));
    long[] times =
        hours
            .mapToLong(
                hour ->
                    start + hour * Nanos.PER_HOUR + secondsLate.applyAsInt(hour) * Nanos.PER_SECOND)
            .toArray();
    town.write("m", times, DoubleStream.generate(() -> value).limit(times.length).toArray());
  }

  @Test
  void twoSmallDaysAreNoOtherUnitButThreeMayBe() {
    Utility utility = new Utility();
    utility.account("A", "m1");
    utility.meters("m1 kind=interval");
    utility.steady("m1", "2026-06-01", "2026-07-01", Duration.ofDays(1), 1800);
    utility.daily("m1", "2026-06-10", 2.1, 1.5);
    assertThat(utility.briefs("2026-06")).containsExactly("A billed 50403.6 L 504.04");

    utility.daily("m1", "2026-06-12", 1.8);
    assertThat(utility.bill("2026-06").reasonCode()).isEqualTo("unit");
  }
}
