package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.billing.ledger.Bills;
import io.cistern.billing.presentation.WhatIf;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PricingTest {
  private final Utility town = new Utility();

  @ParameterizedTest
  @CsvSource({
    "2026-06-28,57.00",
    "2026-07-04,63.00",
    "2026-06-27,52.00",
    "2026-07-05,68.00",
    "2026-07-31,120.00"
  })
  void onlyPeriodsMoreThanThreeDaysOffAreProratedAndNothingTwice(String end, BigDecimal total) {
    town.tariff("t", "2000-01-01", "bill: 30+days_in_period");
    town.account("A", "m", "tariff=t");
    town.read("m", "2026-06-10", 1);
    assertThat(town.bill(Utility.days("2026-06-01", end)).total()).contains(total);
  }

  @Test
  void eachTenantPaysForTheDaysServed() {
    town.tariff("t", "2000-01-01", "bill: 60");
    List.of("Earlier", "New", "Old").forEach(id -> town.account(id, "", "tariff=t"));
    town.meters(
        "m account_id=Earlier to=2026-01-01",
        "m account_id=Old from=2026-01-01 to=2026-06-11T12:00",
        "m account_id=New from=2026-06-11T12:00");
    town.steady("m", "2026-06-01", "2026-07-01", Duration.ofHours(1), 1);
    assertThat(town.briefs("2026-06"))
        .containsExactly("New billed 468 L 39.00", "Old billed 252 L 21.00");
  }

  @Test
  void priceChangeSplitsThePeriodByDays() {
    town.tariff(
        "t",
        "2000-01-01",
        "fixed: 31",
        "tier_starts: [0, 32]",
        "tier_prices: [1, 2]",
        "commodity_charge: Tiered",
        "bill: fixed+commodity_charge");
    town.tariff("t", "2026-07-11", "bill: 62+3*usage_ccf");
    town.account("A", "m", "tariff=t");
    town.daily("m", "2026-07-10", 12_000, 1000);
    // 13 units cost 44 under the first version and 101 under the second: (10 x 44 + 21 x 101) / 31.
    assertThat(town.briefs("2026-07")).containsExactly("A billed 13000 L 82.61");
  }

  @Test
  void changeOfSeasonSplitsThePeriodByDays() {
    town.tariff(
        "t",
        "2000-01-01",
        "price: {depends_on: usage_month, values: {5: 1, 6: 3}}",
        "bill: price*usage_ccf");
    town.account("A", "m", "tariff=t");
    town.read("m", "2026-05-25", 30_000);
    assertThat(town.bill(Utility.days("2026-05-22", "2026-06-21")).total())
        .contains(new BigDecimal("70.00"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void moveSharesOneFixedCharge(boolean finalBillFirst) {
    town.tariff("t", "2000-01-01", "bill: 20");
    List.of("New", "Old").forEach(id -> town.account(id, "", "tariff=t"));
    town.meters("m account_id=Old to=2026-06-28", "m account_id=New from=2026-06-28");
    town.steady("m", "2026-06-01", "2026-07-01", Duration.ofHours(1), 1);
    if (finalBillFirst) {
      town.run(
          BillRequest.of(Utility.days("2026-06-01", "2026-06-28")).forAccounts(List.of("Old")));
    }
    town.run("2026-06");
    assertThat(Stream.of("Old", "New").flatMap(id -> new Bills(town.store).ofAccount(id).stream()))
        .extracting(bill -> bill.total().orElseThrow().toString())
        .containsExactly("18.00", "2.00");
  }

  @Test
  void accountReplacesPlainNumberButCalculatedPartOnlyIfItSaysSo() {
    town.tariff("t", "2000-01-01", "hhsize: 3", "budget: 2*hhsize", "bill: 10*budget");
    town.account("Plan", "a", "tariff=t", "Budget=85", "hhsize=4");
    town.account("Variance", "b", "tariff=t", "Budget=85", "overrides=budget");
    List.of("a", "b").forEach(sensor -> town.read(sensor, "2026-06-10", 1));
    assertThat(town.briefs("2026-06"))
        .containsExactly("Plan billed 1 L 80.00", "Variance billed 1 L 850.00");
    assertThat(town.bills("2026-06").get(0).flags()).contains("ignored_column");
  }

  @Test
  void totalIsRoundedOnceAndTheOddCentIsItsOwnLine() {
    town.tariff("t", "2000-01-01", "a: 1.004", "b: 1.004", "bill: a+b");
    town.account("A", "m", "tariff=t");
    town.read("m", "2026-06-10", 1);
    Bill bill = town.bill("2026-06");
    assertThat(bill.total()).contains(new BigDecimal("2.01"));
    assertThat(bill.basis().rounding(bill.total().orElseThrow())).isEqualTo("0.01");
  }

  @Test
  void accountSuppliesAttributesAndThePeriodItsMonth() {
    town.tariff("t", "2000-01-01", "bill: 100*usage_month+days_in_period");
    town.account("A", "a", "tariff=t");
    town.account("B", "b", "tariff=", "class=", "days_in_period=7", "usage_month=1");
    List.of("a", "b").forEach(sensor -> town.read(sensor, "2026-07-10", 1));
    assertThat(town.briefs(BillRequest.of(Utility.month("2026-07")).withDefaults("t", "HOME")))
        .containsExactly("A billed 1 L 731.00", "B billed 1 L 107.00");
  }

  @Test
  void whatIfComparesRevenueByTierAndIssuesNothing() {
    town.account("A", "a");
    town.account("B", "b");
    town.read("a", "2026-06-10", 2000);
    town.read("b", "2026-06-10", 20_000);
    String proposed =
        Utility.owrs(
            "2030-01-01",
            "fixed: 1",
            "tier_starts: [0, 11]",
            "tier_prices: [5, 20]",
            "commodity_charge: Tiered",
            "bill: fixed+commodity_charge");

    BillRun run =
        town.run(
            BillRequest.of(Utility.month("2026-06"))
                .comparing(new BillRequest.Proposal(proposed, "flat")));

    WhatIf whatIf = new WhatIf(run.comparisons());
    assertThat(whatIf.revenue())
        .filteredOn(line -> line.proposed().signum() > 0)
        .extracting(
            line ->
                line.charge() + line.tier() + " " + line.proposedLiters() + " " + line.proposed())
        .containsExactly(
            "commodity_charge1 12000 60.00",
            "commodity_charge2 10000 200.00",
            "fixed0 0 2.00",
            "total0 22000 262.00");
    assertThat(whatIf.current()).isEqualTo("220.00");
    assertThat(List.of(whatIf.payingLess(), whatIf.payingMore())).containsExactly(1, 1);
    assertThat(town.store.containers().find(Bills.CONTAINER)).isEmpty();
  }
}
