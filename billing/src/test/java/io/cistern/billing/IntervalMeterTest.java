package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Settings;
import io.cistern.datastream.AnnotationRef;
import io.cistern.internal.storage.MemoryStorage;
import io.cistern.internal.store.MemoryStores;
import io.cistern.internal.store.StorageStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntervalMeterTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private final Utility town = new Utility();

  @BeforeEach
  void openAccount() {
    town.account("A", "m");
  }

  @Test
  void tenthsAddUpExactly() {
    town.steady("m", "2026-06-01", "2026-07-01", HOUR, 0.1);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 72 L 0.72");
  }

  @Test
  void endStampedReadingAtMidnightBelongsToTheDayBefore() {
    town.meters("m stamped=end");
    town.steady("m", "2026-06-01T01:00", "2026-07-01", HOUR, 1);
    town.read("m", "2026-06-01", 5000);
    town.read("m", "2026-07-01", 81);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 800 L 8.00");
  }

  @Test
  void unitAndMultiplierConvertExactly() {
    town.meters("m unit=gal multiplier=0.1");
    town.read("m", "2026-06-10", 1000);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 378.5411784 L 3.79");
  }

  @Test
  void tenPercentMissingIsEstimatedAndMoreIsHeld() {
    town.steady("m", "2026-06-04T01:00", "2026-07-01", HOUR, 2);
    assertThat(town.bill("2026-06").reason()).contains("73 of 720 readings are missing");

    town.read("m", "2026-06-04", 2);
    Bill bill = town.bill("2026-06");
    assertThat(Utility.brief(bill)).isEqualTo("A estimated 1440 L 14.40");
    assertThat(bill.estimatedLiters()).isEqualByComparingTo("144");
  }

  @ParameterizedTest
  @ValueSource(doubles = {-1, Double.NaN, Double.POSITIVE_INFINITY, 20_000.1})
  void unbelievableReadingCountsAsMissing(double value) {
    town.steady("m", "2026-06-01", "2026-07-01", HOUR, 1);
    town.read("m", "2026-06-10", value);
    Bill bill = town.bill("2026-06");
    assertThat(Utility.brief(bill)).isEqualTo("A estimated 720 L 7.20");
    assertThat(bill.flags()).containsExactly("missing", "not_believed");
  }

  @Test
  void flowIsJudgedOverAtLeastFiveMinutes() {
    town.meters("m max_flow=1200");
    town.steady("m", "2026-06-01", "2026-06-02", Duration.ofSeconds(10), 0);
    town.read("m", "2026-06-01T08:00", 100);
    town.read("m", "2026-06-01T09:00", 100.1);
    Bill bill = town.bill(Utility.days("2026-06-01", "2026-06-02"));
    assertThat(bill.liters().subtract(bill.estimatedLiters())).isEqualByComparingTo("100");
  }

  @Test
  void meterThatStopsIsHeldAsSoonAsItHasShownItsPace() {
    town.hourly("m", "2026-06-01", 3, 1);
    assertThat(town.bill("2026-06").flags()).containsExactly("few_readings");
    town.hourly("m", "2026-06-01", 3, 1, 2);
    assertThat(town.bill("2026-06").reason()).contains("717 of 720");
  }

  @Test
  void fewReadingsAreJudgedByThoseBefore() {
    town.read("m", "2026-06-01", 3);
    town.steady("m", "2026-03-01", "2026-03-03", HOUR, 1);
    assertThat(town.bill("2026-06").reason()).contains("719 of 720");
  }

  @Test
  void declaredIntervalMakesAnyMeterRegular() {
    town.meters("m interval=1d");
    town.daily("m", "2026-06-01", 3, 1, 2);
    assertThat(town.bill("2026-06").reason()).contains("27 of 30");
  }

  @Test
  void dailyReadingsByTheLocalClockMissNothingOnLongLastDay() {
    town.meters("m interval=1d");
    town.daily("m", "2026-10-30", 3, 1, 2);
    assertThat(Utility.brief(town.bill(Utility.days("2026-10-30", "2026-11-02"))))
        .isEqualTo("A billed 6 L 0.06");
  }

  @Test
  void readingsThatKeepClimbingAreProbablyRegisterReads() {
    town.daily(
        "m", "2026-06-01", IntStream.range(0, 30).mapToDouble(day -> 500 + day / 2).toArray());
    assertThat(town.bill("2026-06").reason()).contains("probably a register");
  }

  @Test
  void whatCannotBeKnownIsHeldAndTheOthersAreBilled() {
    town.tariff("sized", "2000-01-01", "bill: hhsize*usage_ccf");
    town.tariff("broken", "2000-01-01", "bill: 1/(usage_ccf-1)");
    town.tariff("later", "2026-06-02", "bill: 1");
    town.read("m", "2026-06-10", 100);
    town.read("silent", "2026-05-10", 100);
    town.account("B", "silent");
    town.account("C", "unknown");
    town.account("D", "");
    List<String> faults =
        List.of(
            "tariff=",
            "tariff=gone",
            "class=",
            "class=FARM",
            "tariff=sized",
            "tariff=broken",
            "tariff=later",
            "");
    for (int i = 0; i < faults.size(); i++) {
      town.account("E" + i, "e" + i, faults.get(i).isEmpty() ? "class=HOME" : faults.get(i));
      town.read("e" + i, "2026-06-10", 1000);
    }
    town.meters("e7 column=pulses");

    List<Bill> bills = town.bills("2026-06");

    assertThat(Utility.brief(bills.get(0))).isEqualTo("A billed 100 L 1.00");
    List<String> causes =
        List.of(
            "no reading",
            "unknown sensor",
            "no meter",
            "no tariff",
            "'gone'",
            "no class",
            "FARM",
            "hhsize",
            "zero",
            "not yet in effect",
            "no column 'pulses'");
    assertThat(bills.subList(1, bills.size()))
        .zipSatisfy(
            causes,
            (bill, cause) -> {
              assertThat(bill.total()).isEmpty();
              assertThat(bill.reason()).contains(cause);
            });
  }

  @Test
  void thresholdsAreSettings() {
    Map<String, String> settings = new HashMap<>(MemoryStores.NO_WAITING.asMap());
    settings.put("cistern.validation.max.missing.percent", "50");
    Utility lenient = new Utility(new StorageStore(new MemoryStorage(), new Settings(settings)));
    lenient.account("A", "m");
    lenient.steady("m", "2026-06-01", "2026-06-16", HOUR, 1);
    assertThat(lenient.briefs("2026-06")).containsExactly("A estimated 720 L 7.20");
  }

  @Test
  void datastreamAndItsAnnotationsCorrectTheBill() {
    town.account("A", "virtual");
    town.meters("virtual datastream=house");
    town.daily("m", "2026-06-10", 100, 50);
    town.datastream(
        "{id: house, unit: m3, configs: [{source: {container: READING_m, column: liters}, evaluate: v / 1000}]}");
    BillRun run = town.run("2026-06");
    assertThat(run.bills().map(Utility::brief).toList()).containsExactly("A billed 150 L 1.50");
    assertThat(run.unbilled()).isEmpty();

    town.annotate("{id: fast, datastreams: [house], begins_at: 2026-06-11, evaluate: v / 2}");
    Bill revised = town.bill("2026-06");
    assertThat(Utility.brief(revised)).isEqualTo("A billed 125 L 1.25 r2 -0.25");
    assertThat(revised.basis().uses().get(0).annotations())
        .extracting(AnnotationRef::id)
        .containsExactly("fast");

    town.meters("virtual unit=gal");
    assertThat(town.bill("2026-06").reason()).contains("is in m3, and the meter in gal");
  }

  @Test
  void annotationOnBareColumnCorrectsTheBill() {
    town.daily("m", "2026-06-10", 100, 50);
    town.annotate(
        "{id: test, datastreams: ['READING_m#liters'], begins_at: 2026-06-11, exclude: true}");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 100 L 1.00");
  }
}
