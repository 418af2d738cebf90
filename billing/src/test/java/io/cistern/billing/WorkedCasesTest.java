package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.KeyRange;
import io.cistern.usage.Flag;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cases that billing systems are known to get wrong. */
class WorkedCasesTest {
  private static final Duration QUARTER = Duration.ofMinutes(15);

  private final Utility town = new Utility();

  @Test
  void periodStartsAtLocalMidnight() {
    town.account("A", "m");
    town.read("m", "2026-08-31T18:00", 50);
    town.read("m", "2026-09-01T00:30", 2);
    assertThat(town.briefs("2026-09")).containsExactly("A billed 2 L 0.02");
    assertThat(town.briefs("2026-08")).containsExactly("A billed 50 L 0.50");
  }

  @Test
  void clockChangeDaysHaveNothingMissingOrMerged() {
    town.account("A", "m");
    town.steady("m", "2026-03-07", "2026-03-10", QUARTER, 1);
    town.steady("m", "2026-10-31", "2026-11-03", QUARTER, 1);
    assertThat(Utility.brief(town.bill(Utility.days("2026-03-08", "2026-03-09"))))
        .isEqualTo("A billed 92 L 0.92");
    assertThat(Utility.brief(town.bill(Utility.days("2026-11-01", "2026-11-02"))))
        .isEqualTo("A billed 100 L 1.00");
  }

  @Test
  void accountOpenedInWinterHasSummerBoundariesInSummer() {
    town.account("A", "");
    town.meters("m account_id=A from=2026-01-10 interval=irregular");
    town.hourly("m", "2026-06-30T23:30", 1, 20);
    town.hourly("m", "2026-07-31T23:30", 300, 4000);
    assertThat(town.briefs("2026-07")).containsExactly("A billed 320 L 3.20");
  }

  @Test
  void waterBeforeTheEndOfServiceIsOnTheFinalBill() {
    town.account("Old", "");
    town.account("New", "");
    town.meters("m account_id=Old to=2026-06-15T15:00", "m account_id=New from=2026-06-15T15:00");
    town.read("m", "2026-06-15T10:00", 20);
    town.read("m", "2026-06-15T15:00", 7);
    assertThat(town.briefs("2026-06"))
        .containsExactly("New billed 7 L 0.07", "Old billed 20 L 0.20");
  }

  @Test
  void registerRollsOver() {
    town.account("A", "m");
    town.meters("m kind=register wraps_at=65536");
    town.read("m", "2026-06-01", 65530);
    town.hourly("m", "2026-06-30", 65530, 9);
    Bill bill = town.bill("2026-06");
    assertThat(Utility.brief(bill)).isEqualTo("A billed 15 L 0.15");
    assertThat(bill.flags()).containsExactly("rollover");
  }

  @ParameterizedTest
  @CsvSource({"PT1M,", "PT1H,", "P1D,", "P9D,", "PT1H,65536", "P1D,65536"})
  void readThatDropsAndReturnsIsIgnored(Duration step, @Nullable String wrapsAt) {
    town.account("A", "m");
    town.meters("m kind=register wraps_at=" + Strings.nullToEmpty(wrapsAt));
    town.reads("m", "2026-06-02", step, 48210, 0, 48214);
    town.read("m", "2026-07-01", 48214);
    Bill bill = town.bill("2026-06");
    assertThat(Utility.brief(bill)).isEqualTo("A billed 4 L 0.04");
    Instant zero = Utility.at("2026-06-02").plus(step);
    assertThat(bill.basis().uses().get(0).flags())
        .containsExactly(new Flag(Flag.Kind.IGNORED, zero, zero, 1));
  }

  @Test
  void exchangeWithDatedLinksAddsBothMeters() {
    town.account("A", "");
    town.meters(
        "old kind=register account_id=A to=2026-06-12",
        "new kind=register account_id=A from=2026-06-12");
    town.readsAt("old", "2026-06-01", 7100, "2026-06-12", 7130);
    town.readsAt("new", "2026-06-12", 0, "2026-07-01", 12);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 42 L 0.42");
  }

  @Test
  void exchangeUnderOneIdIsHeldUntilLinksDeclareIt() {
    town.account("A", "m");
    town.meters("m kind=register");
    town.readsAt("m", "2026-06-01", 7100, "2026-06-11", 7130, "2026-06-12", 0, "2026-07-01", 12);
    assertThat(town.bill("2026-06").reason())
        .contains("fell from 7130 to 0 at 2026-06-12T00:00-07:00", "If it is a new meter");

    town.meters(
        "m account_id=A to=2026-06-12T00:00-07:00", "m account_id=A from=2026-06-12T00:00-07:00");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 42 L 0.42");
    town.meters("m account_id=A to=2026-06-11T12:00", "m account_id=A from=2026-06-11T12:00");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 42 L 0.42 r2 +0.00");
    town.meters("m account_id=A to=2026-06-11", "m account_id=A from=2026-06-11");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 42 L 0.42 r3 +0.00");
  }

  @Test
  void overlappingDownloadsCountOnce() {
    town.account("A", "m");
    town.steady("m", "2026-06-01T00:00", "2026-06-01T16:00", QUARTER, 1);
    town.steady("m", "2026-06-01T08:00", "2026-06-02T00:00", QUARTER, 1);
    assertThat(Utility.brief(town.bill(Utility.days("2026-06-01", "2026-06-02"))))
        .isEqualTo("A billed 96 L 0.96");
  }

  @Test
  void tierEndsOneBelowTheNextStart() {
    town.tariff(
        "t",
        "2000-01-01",
        "tier_starts: [0, 101]",
        "tier_prices: [0, 0.05]",
        "commodity_charge: Tiered",
        "bill: commodity_charge");
    town.account("A", "a", "tariff=t");
    town.account("B", "b", "tariff=t");
    town.read("a", "2026-06-10", 100_000);
    town.read("b", "2026-06-10", 101_000);
    assertThat(town.briefs("2026-06"))
        .containsExactly("A billed 100000 L 0.00", "B billed 101000 L 0.05");
  }

  @Test
  void readingsAndMetersAreAddedBeforeTiersApply() {
    town.tariff(
        "t",
        "2000-01-01",
        "tier_starts: [0, 11]",
        "tier_prices: [1, 2]",
        "commodity_charge: Tiered",
        "bill: commodity_charge");
    town.account("A", "a", "tariff=t");
    town.account("B", "b1 b2", "tariff=t");
    town.hourly("a", "2026-06-10", 7000, 6000);
    town.read("b1", "2026-06-10", 7000);
    town.read("b2", "2026-06-10", 6000);
    assertThat(town.briefs("2026-06"))
        .containsExactly("A billed 13000 L 16.00", "B billed 13000 L 16.00");
  }

  @Test
  void moneyIsExact() {
    town.tariff("t", "2000-01-01", "bill: 2.01*usage_ccf");
    town.account("A", "m", "tariff=t");
    town.read("m", "2026-06-10", 500);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 500 L 1.01");
  }

  @Test
  void meterRemovedInJuneStillCountsInMay() {
    town.account("A", "a1 a2");
    town.account("B", "b");
    List.of("a1", "a2", "b").forEach(sensor -> town.read(sensor, "2026-05-10", 100));
    List<String> first = town.briefs("2026-05");

    town.account("A", "a1");
    town.account("B", "");
    town.meters("b account_id=B to=2026-06-10");

    assertThat(town.briefs("2026-05"))
        .isEqualTo(first)
        .containsExactly("A billed 200 L 2.00", "B billed 100 L 1.00");
  }

  @Test
  void secondRunOfLocalMonthAddsNothing() {
    town.account("A", "m");
    town.account("Held", "none");
    town.read("m", "2026-06-10", 100);
    List<Bill> first = town.bills("2026-06");

    BillRun second =
        town.run(
            BillRequest.of(BillingPeriod.month(YearMonth.of(2026, 6), ZoneId.of("US/Pacific"))));

    assertThat(second.committed()).isEmpty();
    assertThat(second.bills().toList()).isEqualTo(first);
    assertThat(town.store.collection(Bills.CONTAINER).scan(KeyRange.ALL).toList()).hasSize(2);
  }

  @Test
  void halfMonthHalvesFixedChargesAndTiers() {
    town.tariff(
        "t",
        "2000-01-01",
        "fixed: 10",
        "tier_starts: [0, 11]",
        "tier_prices: [1, 2]",
        "commodity_charge: Tiered",
        "bill: fixed+commodity_charge");
    town.account("A", "m", "tariff=t");
    town.read("m", "2026-06-10", 8000);
    Bill bill = town.bill(Utility.days("2026-06-01", "2026-06-16"));
    assertThat(Utility.brief(bill)).isEqualTo("A billed 8000 L 16.00");
    assertThat(bill.basis().parts().get(0).lines())
        .extracting(line -> line.name() + " " + line.amount())
        .containsExactly("fixed 5.00", "commodity_charge 11.00");
  }
}
