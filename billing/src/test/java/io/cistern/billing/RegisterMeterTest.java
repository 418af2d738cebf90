package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.cistern.Settings;
import io.cistern.column.Nanos;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import io.cistern.internal.text.Times;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a register's reads are believed to be. {@link BoundaryTest} has where a bill cuts them. */
class RegisterMeterTest {
  private static final BillingPeriod THREE_DAYS = Utility.days("2026-06-01", "2026-06-04");

  private final Utility town = new Utility();

  @BeforeEach
  void openAccount() {
    town.account("A", "m");
    town.meters("m kind=register");
  }

  /** Hours count from the period's start, which is 72 hours long; the dial adds 10 L in each. */
  @ParameterizedTest
  @CsvSource({
    "72, 73, 1000, 710",
    "72, 73, 50, 710",
    "30, 31, 1000, 720",
    "20, 21, -9000, 720",
    "20, 50, -9000, 720",
    "20, 70, 300, 720",
    "71, 77, -9000, 700",
    "0, 1, 70000, 730",
    "60, 74, -500000, 740"
  })
  void readsThatOthersContradictAreGivenUp(int from, int to, int error, int liters) {
    town.hourly(
        "m",
        "2026-05-31T20:00",
        IntStream.range(-4, 77)
            .mapToDouble(hour -> 500_000 + 10 * hour + (hour >= from && hour < to ? error : 0))
            .toArray());
    Bill bill = town.bill(THREE_DAYS);
    assertThat(bill.status()).isEqualTo(Bill.Status.BILLED);
    assertThat(bill.liters()).isEqualByComparingTo(BigDecimal.valueOf(liters));
  }

  @Test
  void misreadIsGivenUpOnceTheNextReadContradictsIt() {
    town.meters("m unit=m3");
    town.monthly("m", "2026-04-01", 1000, 1018, 1066);
    assertThat(town.briefs("2026-05")).containsExactly("A billed 48000 L 480.00");
    town.monthly("m", "2026-07-01", 1054);
    assertThat(town.briefs("2026-06"))
        .containsExactly(
            "A estimated 17704.918 L 177.05", "A estimated 18295.082 L 182.95 r2 -297.05");
    town.monthly("m", "2026-08-01", 1072);
    assertThat(town.briefs("2026-07")).containsExactly("A billed 18000 L 180.00");
    assertThat(town.bill("2026-06").flags()).containsExactly("ignored", "interpolated");
  }

  @Test
  void twoReadsOfWhichEitherMayBeWrongAreBothGivenUp() {
    town.meters("m unit=m3");
    town.monthly("m", "2026-04-01", 1000, 1018, 1046, 1044, 1072);
    assertThat(town.bill("2026-06").status()).isEqualTo(Bill.Status.ESTIMATED);
    assertThat(town.bill("2026-06").estimatedLiters()).isEqualByComparingTo("17608.696");
  }

  @ParameterizedTest
  @CsvSource({
    "10360,,outlier",
    "1017,10000,rollover",
    "1017,,register_fell",
    "10001,10000,rollover"
  })
  void lastReadThatCannotBeRightHoldsOnlyItsOwnMonth(
      double read, @Nullable String wrap, String code) {
    town.meters("m unit=m3 wraps_at=" + Strings.nullToEmpty(wrap));
    town.monthly("m", "2026-05-01", 1000, 1018, read);
    assertThat(town.briefs("2026-05")).containsExactly("A billed 18000 L 180.00");
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo(code);
  }

  @ParameterizedTest
  @ValueSource(doubles = {10, 0.001})
  void dialOnAnotherScaleStaysHeld(double scale) {
    town.dial("m", "2026-01-01", "2026-06-09", 46_000, 600);
    town.dial("m", "2026-06-10", "2026-09-01", 142_000 * scale, 600 * scale);
    assertThat(town.bill("2026-06").isHeld()).isTrue();
    assertThat(Stream.of("2026-07", "2026-08").map(town::bill))
        .extracting(Bill::reasonCode)
        .containsOnly("unit");
  }

  @Test
  void volumesThatAreDeclaredAsDialAreHeld() {
    town.hourly(
        "m",
        "2026-06-01",
        IntStream.range(0, 73).mapToDouble(hour -> 20 + hour * 5 % 13).toArray());
    assertThat(town.bill(THREE_DAYS).reasonCode()).isEqualTo("day_counter");
  }

  @Test
  void thresholdThatLetOutlierPassLastsForThatBill() {
    MemoryStorage storage = new MemoryStorage();
    Map<String, String> settings = new HashMap<>(MemoryStores.NO_WAITING.asMap());
    Utility usual = new Utility(new StorageStore(storage, new Settings(settings)));
    settings.put("cistern.validation.outlier.times", "50");
    Utility lenient = new Utility(new StorageStore(storage, new Settings(settings)));
    usual.account("A", "m");
    usual.meters("m kind=register unit=m3");
    usual.monthly("m", "2026-04-01", 982, 1000, 1018, 1168, 1186);
    assertThat(usual.briefs("2026-06")).containsExactly("A held");
    assertThat(lenient.briefs("2026-06")).containsExactly("A billed 150000 L 1500.00");
    assertThat(usual.run("2026-06").committed()).isEmpty();
    assertThat(usual.briefs("2026-07")).containsExactly("A billed 18000 L 180.00");
  }

  @Test
  void firstReadOfZeroIsHeld() {
    town.daily("m", "2026-06-01", 0, 210_300, 210_600, 210_900, 211_200);
    assertThat(town.bill(THREE_DAYS).reasonCode()).isEqualTo("outlier");
  }

  @Test
  void leakThatManyReadsConfirmIsFlaggedAndBilled() {
    town.dial("m", "2026-05-01", "2026-06-26", 0, 600);
    town.daily("m", "2026-06-27", 133_600, 233_600, 333_600, 433_600, 434_200);
    Bill bill = town.bill("2026-06");
    assertThat(Utility.brief(bill)).isEqualTo("A billed 415600 L 4156.00");
    assertThat(bill.flags()).containsExactly("high");
  }

  @Test
  void houseThatStoodEmptyIsFlaggedAndItsNextUseIsBilled() {
    town.meters("m unit=m3");
    town.monthly("m", "2026-02-01", 982, 1000, 1000, 1000, 1000, 1030);
    assertThat(town.bill("2026-03").flags()).containsExactly("zero");
    assertThat(town.bill("2026-05").flags()).isEmpty();
    assertThat(town.briefs("2026-06")).containsExactly("A billed 30000 L 300.00");
  }

  @Test
  void waterOfFrozenDaysIsSharedOutOnceItIsReported() {
    town.dial("m", "2026-05-01", "2026-06-21", 0, 600);
    town.dial("m", "2026-06-22", "2026-07-09", 30_600, 0);
    town.dial("m", "2026-07-10", "2026-08-01", 42_000, 600);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 18000 L 180.00");
    assertThat(town.briefs("2026-07")).containsExactly("A estimated 18600 L 186.00");
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 40})
  void dayCounterIsHeld(int perHour) {
    town.hourly(
        "m",
        "2026-05-31",
        IntStream.range(0, 120).mapToDouble(hour -> perHour * (hour % 24 + 1)).toArray());
    assertThat(town.bill(THREE_DAYS).reasonCode()).isEqualTo("day_counter");
  }

  @Test
  void smallFallIsNettedOffButNegativePeriodIsHeld() {
    town.meters("m unit=m3");
    town.readsAt(
        "m", "2026-06-01", 48.31, "2026-06-10", 48.21, "2026-07-01", 48.7, "2026-08-01", 48.65);
    Bill june = town.bill("2026-06");
    assertThat(Utility.brief(june)).isEqualTo("A billed 390 L 3.90");
    assertThat(june.flags()).containsExactly("reverse_flow");
    assertThat(town.bill("2026-07").reason()).contains("went back by 50 L");
  }

  @Test
  void reverseFlowAcrossTheRolloverIsNettedOff() {
    town.meters("m wraps_at=65536");
    town.daily("m", "2026-06-01", 65500, 2, 65534, 10);
    assertThat(Utility.brief(town.bill(THREE_DAYS))).isEqualTo("A billed 46 L 0.46");
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 9_999_999, Double.NaN})
  void readsOffTheTrackAreIgnoredAcrossBoundaries(double wrong) {
    town.dial("m", "2026-05-01", "2026-07-01", 5000, 100);
    town.steady("m", "2026-05-13", "2026-06-20", Duration.ofDays(1), wrong);
    assertThat(town.briefs("2026-05")).containsExactly("A estimated 3100 L 31.00");
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 3000 L 30.00");
  }

  @Test
  void fallIsHeldUntilItIsKnownToReturn() {
    town.dial("m", "2026-05-01", "2026-05-20", 5000, 100);
    town.steady("m", "2026-05-21", "2026-07-03", Duration.ofDays(1), 0);
    assertThat(town.bill("2026-05").reason()).contains("fell from 6900 to 0", "has not returned");
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("register_fell");
    town.read("m", "2026-07-05", 11_500);
    assertThat(town.briefs("2026-05")).containsExactly("A estimated 3100 L 31.00");
  }

  @Test
  void lastingJumpDoesNotBecomeBelievableWithTime() {
    town.hourly("m", "2026-06-10", 100, 110, 50_000, 50_010, 50_020, 50_030, 0, 50_040);
    assertThat(town.bill("2026-06").reason()).contains("jumped from 110 to 50000");
  }

  @Test
  void newMeterThatClimbsPastTheOldValueHasNotReturned() {
    town.daily("m", "2026-06-01", 600, 650, 700, 0, 400, 800, 1200);
    town.monthly("m", "2026-07-01", 2000, 2500);
    assertThat(town.bill("2026-06").reason()).contains("fell from 700 to 0");
    assertThat(town.briefs("2026-07")).containsExactly("A billed 500 L 5.00");
  }

  @Test
  void zeroAfterFallOpensNoBill() {
    town.monthly("m", "2026-04-01", 3_941_000, 3_959_000, 0, 6000, 24_000);
    assertThat(town.bill("2026-06").reason()).contains("fell from 3959000 to 0");
    assertThat(town.briefs("2026-07")).containsExactly("A billed 18000 L 180.00");
  }

  @Test
  void zeroBeforeLeapClosesNoBill() {
    town.monthly("m", "2026-06-01", 0, 0, 2_861_000, 2_879_000);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("outlier");
  }

  @Test
  void zeroJustShortOfTheRolloverIsNoRollover() {
    town.meters("m wraps_at=1000000");
    town.monthly("m", "2026-04-01", 963_500, 981_500, 999_500, 0);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("rollover");
  }

  @Test
  void frozenDaysAreFoundSoonAfterAnOutage() {
    town.dial("m", "2026-05-01", "2026-06-01", 0, 600);
    town.dial("m", "2026-06-15", "2026-06-21", 27_000, 600);
    town.dial("m", "2026-06-22", "2026-07-09", 30_600, 0);
    town.dial("m", "2026-07-10", "2026-08-01", 42_000, 600);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 18000 L 180.00");
  }

  @Test
  void frozenDaysThatEndInBreakAreAnEstimate() {
    town.dial("m", "2026-06-01", "2026-06-21", 50_000, 600);
    town.dial("m", "2026-06-22", "2026-07-04", 62_000, 0);
    town.dial("m", "2026-07-05", "2026-07-20", 200, 600);
    Bill june = town.bill("2026-06");
    assertThat(Utility.brief(june)).isEqualTo("A estimated 12000 L 120.00");
    assertThat(june.flags()).containsExactly("maybe_late");
  }

  @Test
  void idleEndIsAnEstimateUntilUseResumes() {
    town.dial("m", "2026-06-01", "2026-06-21", 50_000, 600);
    town.dial("m", "2026-06-22", "2026-07-04", 62_000, 0);
    Bill june = town.bill("2026-06");
    assertThat(Utility.brief(june)).isEqualTo("A estimated 12000 L 120.00");
    assertThat(june.flags()).containsExactly("idle");

    town.dial("m", "2026-07-05", "2026-07-20", 62_600, 600);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 12000 L 120.00 r2 +0.00");
  }

  @Test
  void fewerIdleDaysThanTheSettingAreBilled() {
    Map<String, String> settings = new HashMap<>(MemoryStores.NO_WAITING.asMap());
    settings.put("cistern.validation.idle.days", "14");
    Utility trusting = new Utility(new StorageStore(new MemoryStorage(), new Settings(settings)));
    trusting.account("A", "m");
    trusting.meters("m kind=register");
    trusting.dial("m", "2026-06-01", "2026-06-21", 50_000, 600);
    trusting.dial("m", "2026-06-22", "2026-07-04", 62_000, 0);
    assertThat(trusting.briefs("2026-06")).containsExactly("A billed 12000 L 120.00");
  }

  @Test
  void frozenDaysThatEndInAnOutageAreShared() {
    town.dial("m", "2026-05-01", "2026-06-21", 19_400, 600);
    town.dial("m", "2026-06-22", "2026-07-04", 50_000, 0);
    town.dial("m", "2026-07-11", "2026-08-01", 62_000, 600);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 18000 L 180.00");
  }

  @Test
  void leapJustBeforeBreakIsUnconfirmed() {
    town.dial("m", "2026-05-01", "2026-06-27", 50_000, 600);
    town.dial("m", "2026-06-28", "2026-06-30", 114_800, 600);
    town.dial("m", "2026-07-01", "2026-07-20", 300, 600);
    assertThat(town.bill("2026-06").flags()).contains("unconfirmed");
  }

  @ParameterizedTest
  @CsvSource({
    "991000, 9000, billed 18000",
    "950000, 2000, estimated 52000",
    "999000, 4000, estimated 5000"
  })
  void rolloverFarFromTheUsualUseMayBeNewMeter(int before, int after, String expected) {
    town.meters("m wraps_at=1000000");
    town.monthly("m", "2026-04-01", before - 36_000, before - 18_000, before, after);
    Bill june = town.bill("2026-06");
    assertThat(june.status() + " " + june.liters()).isEqualTo(expected);
    assertThat(june.flags().contains("maybe_new_meter")).isEqualTo(expected.startsWith("e"));
  }

  @Test
  void lastReadOfZeroAfterUsualUseIsAnEstimateUntilTheNext() {
    town.meters("m wraps_at=1000000");
    town.monthly("m", "2026-04-01", 946_000, 964_000, 982_000, 0);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 18000 L 180.00");
  }

  @Test
  void moveAfterTheRoutesReadIsAnEstimateUntilTheNext() {
    town.account("A", "");
    town.account("B", "");
    town.meters(
        "m kind=register account_id=A to=2026-06-30",
        "m kind=register account_id=B from=2026-06-30");
    town.readsAt("m", "2026-06-01", 50_000, "2026-06-28T12:00", 66_500);
    assertThat(town.briefs("2026-06"))
        .containsExactly("A estimated 16500 L 165.00", "B estimated 0 L 0.00");

    town.read("m", "2026-07-28T12:00", 84_500);
    assertThat(town.bills("2026-06"))
        .extracting(bill -> bill.liters().intValueExact())
        .containsExactly(17_400, 600);
  }

  @Test
  void oneBusyHourAfterLongHolidayIsNoCatchUp() {
    town.hourly(
        "m",
        "2026-05-01",
        IntStream.range(0, 2000)
            .mapToDouble(hour -> 5000 + 25 * Math.min(hour, 1000) + (hour > 1700 ? 400 : 0))
            .toArray());
    Bill june = town.bill("2026-06");
    assertThat(Utility.brief(june)).isEqualTo("A estimated 6400 L 64.00");
    assertThat(june.flags()).containsExactly("maybe_late");
  }

  @Test
  void secondZeroOfMeterThatIsReadByHandIsAnEstimate() {
    town.monthly("m", "2026-06-01", 0, 0, 36_000);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 0 L 0.00");
    assertThat(town.briefs("2026-07")).containsExactly("A estimated 36000 L 360.00");
  }

  @Test
  void firstReadOfZeroAndMisreadDoNotConfirmEachOther() {
    town.monthly("m", "2026-06-01", 0, 1_072_000, 2_088_000, 2_104_000);
    assertThat(Stream.of("2026-06", "2026-07").map(town::bill))
        .extracting(Bill::reasonCode)
        .containsOnly("outlier");
  }

  @Test
  void tenantWhoMovesInAfterExchangeOpensOnTheNewMetersZero() {
    town.account("A", "");
    town.meters("m kind=register account_id=A from=2026-06-03");
    town.readsAt("m", "2026-05-01", 2_341_000, "2026-06-02T10:00", 2_359_000);
    town.readsAt("m", "2026-06-02T10:01", 0, "2026-07-01", 15_000);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 15000 L 150.00");
  }

  @Test
  void rolloverMustBeBelievable() {
    town.meters("m wraps_at=100000");
    town.hourly("m", "2026-06-10", 91_100, 91_130, 0, 12);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("rollover");
  }

  @Test
  void dialThatMayHaveGoneRoundUnseenIsHeld() {
    town.meters("m wraps_at=10000");
    town.dial("m", "2026-06-01", "2026-06-10", 0, 600);
    town.dial("m", "2026-06-28", "2026-07-01", 6200, 600);
    assertThat(town.bill("2026-06").reason()).contains("gone round unseen");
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
