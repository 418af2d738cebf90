package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.Finding;
import io.cistern.billing.ledger.BillTable;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.ledger.RunLog;
import io.cistern.billing.run.BillCheck;
import io.cistern.usage.Carried;
import io.cistern.usage.Read;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RebillingTest {
  private final Utility town = new Utility();

  @Test
  void lateDataRevisesOnlyItsAccountOnTheTermsFirstBilled() {
    town.account("A", "a");
    town.account("B", "b");
    List.of("a", "b").forEach(sensor -> town.read(sensor, "2026-06-10", 100));
    town.run("2026-06");
    town.read("a", "2026-06-20", 50);
    town.tariff("flat", "2000-01-01", "bill: 20*usage_ccf");

    assertThat(town.briefs("2026-06"))
        .containsExactly("A billed 150 L 1.50 r2 +0.50", "B billed 100 L 1.00");
    assertThat(town.briefs(BillRequest.of(Utility.month("2026-06")).withCurrentTerms(true)))
        .containsExactly("A billed 150 L 3.00 r3 +1.50", "B billed 100 L 2.00 r2 +1.00");
    BillRun again = town.run("2026-06");
    assertThat(again.committed()).isEmpty();
    assertThat(again.bills().map(Utility::brief).toList())
        .containsExactly("A billed 150 L 3.00 r3 +0.00", "B billed 100 L 2.00 r2 +0.00");
    assertThat(findings()).isEmpty();
  }

  @Test
  void holdLeavesTheIssuedBillStandingAndLiftingItIssuesNothing() {
    town.account("A", "m");
    town.read("m", "2026-06-10", 100);
    Bill first = town.bill("2026-06");
    town.meters("m column=other");
    BillRun held = town.run("2026-06");
    assertThat(held.totals().amount()).isEqualTo("1.00");
    Bills ledger = new Bills(town.store);
    Bill hold = ledger.find("A", first.period()).orElseThrow();
    assertThat(hold.total()).isEmpty();
    assertThat(hold.standingTotal()).isEqualTo(first.total());
    assertThat(ledger.standing(hold)).contains(first);

    town.meters("m column=liters");
    BillRun lifted = town.run("2026-06");

    assertThat(lifted.made().toList()).isEmpty();
    assertThat(new Bills(town.store).ofAccount("A")).containsExactly(first);
    assertThat(findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-05", "2026-06"})
  void movedBoundaryReadRevisesBothBills(String rerun) {
    billMayAndJune();
    town.read("m", "2026-05-31T20:00", 1250);

    assertThat(town.briefs(rerun))
        .containsExactlyInAnyOrder("A billed 250 L 2.50 r2 +1.50", "A billed 250 L 2.50 r2 -1.50");
    assertThat(findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-05", "2026-06", "2026-07"})
  void lateReadTruesUpEveryMonthOfAnOutage(String rerun) {
    town.account("A", "m");
    town.meters("m kind=register");
    town.readsAt("m", "2026-05-01", 0, "2026-08-01", 9200);
    assertThat(
            Stream.of("2026-05", "2026-06", "2026-07")
                .flatMap(month -> town.briefs(month).stream()))
        .containsExactly(
            "A estimated 3100 L 31.00", "A estimated 3000 L 30.00", "A estimated 3100 L 31.00");
    town.read("m", "2026-06-01", 6150);
    assertThat(town.briefs(rerun))
        .containsExactlyInAnyOrder(
            "A billed 6150 L 61.50 r2 +30.50",
            "A estimated 1500 L 15.00 r2 -15.00",
            "A estimated 1550 L 15.50 r2 -15.50");
    assertThat(town.run(rerun).committed()).isEmpty();
    assertThat(findings()).isEmpty();
  }

  @Test
  void billOfTheFirstReleaseThatReachedBackAcrossHeldMonthsGivesTheirWaterUp() {
    town.account("A", "m");
    town.meters("m kind=register");
    town.readsAt("m", "2026-05-01", 0, "2026-08-01", 9200);
    BillingPeriod july = Utility.month("2026-07");
    Bill today = town.run(BillRequest.of(july).withDryRun(true)).bills().first().orElseThrow();
    Basis basis = today.basis();
    List<Read> reads =
        List.of(
            new Read(Utility.at("2026-05-01"), BigDecimal.ZERO, false),
            basis.uses().get(0).boundaries().get(1));
    BigDecimal liters = new BigDecimal("9200");
    Basis.Use use =
        new Basis.Use(
            basis.uses().get(0).source(),
            liters,
            BigDecimal.ZERO,
            1,
            reads,
            Carried.NONE,
            List.of(),
            List.of(),
            List.of());
    Optional<BigDecimal> total = Optional.of(new BigDecimal("92.00"));
    ByteBuffer evidence =
        BasisCodec.encode(
            new Basis(
                1,
                basis.account(),
                basis.termsAsOf(),
                basis.rules(),
                List.of(use),
                basis.parts(),
                Optional.empty(),
                List.of()));
    BillTable table = new BillTable(town.store);
    table.create();
    table.putAll(
        List.of(
            new Bill(
                "A",
                july,
                Bill.Status.BILLED,
                liters,
                BigDecimal.ZERO,
                total,
                total,
                1,
                Amounts.NO_MONEY,
                "",
                "",
                List.of(),
                today.asOf(),
                evidence,
                Bill.NOT_ISSUED)),
        "old");
    Totals totals = town.run(BillRequest.of(july).withDryRun(true)).totals();
    new RunLog(town.store)
        .claim(
            new Run(
                1,
                "old",
                List.of("old"),
                july,
                List.of(july),
                today.asOf(),
                false,
                totals,
                List.of(),
                new Decision(Decision.Kind.BILL, new Signature("", "")),
                town.store.now()));
    assertThat(town.briefs("2026-05"))
        .containsExactly("A estimated 3100 L 31.00", "A estimated 3100 L 31.00 r2 -61.00");
  }

  @Test
  void revisionsRunDownTheLineOfNeighbours() {
    billMayAndJune();
    town.read("m", "2026-05-31T20:00", 1250);
    town.readsAt("m", "2026-06-30T20:00", 1600, "2026-08-01", 1700);

    assertThat(town.briefs("2026-07"))
        .containsExactly(
            "A billed 100 L 1.00", "A billed 350 L 3.50 r2 -0.50", "A billed 250 L 2.50 r2 +1.50");
  }

  @Test
  void billIsHeldIfItsNeighbourCannotFollowTheBoundary() {
    billMayAndJune();
    town.readsAt("m", "2026-05-20", 0, "2026-05-29", 10, "2026-05-31", 20, "2026-06-29", 40);
    assertThat(town.bills("2026-06"))
        .singleElement()
        .extracting(Bill::reason)
        .asString()
        .contains("the bill for 2026-05 cannot be revised");
  }

  @Test
  void boundaryBetweenTwoTenantsMovesForBoth() {
    town.account("New", "");
    town.account("Old", "");
    town.meters(
        "m kind=register account_id=Old to=2026-06-01",
        "m kind=register account_id=New from=2026-06-01");
    town.readsAt("m", "2026-05-01", 1000, "2026-05-31T08:00", 1100);
    town.run("2026-05");
    town.readsAt("m", "2026-05-31T20:00", 1250, "2026-07-01", 1300);

    BillRequest june = BillRequest.of(Utility.month("2026-06"));
    assertThat(town.run(june.forAccounts(List.of("New"))).bills().first().orElseThrow().reason())
        .contains("bill that period again first, for both accounts in one run");
    assertThat(town.briefs(june))
        .containsExactly("New billed 50 L 0.50", "Old billed 250 L 2.50 r2 +1.50");
  }

  @Test
  void overlappingPeriodIsHeldButAnAdjoiningOneIsNot() {
    town.account("A", "m");
    town.daily("m", "2026-06-30T12:00", 1, 2);
    town.run("2026-06");
    assertThat(town.bill(Utility.days("2026-06-15", "2026-07-15")).reason())
        .contains("overlaps 2026-06-01 to 2026-07-01");
    assertThat(town.bill(BillingPeriod.month(YearMonth.of(2026, 7), ZoneOffset.UTC)).isHeld())
        .isTrue();
    assertThat(town.briefs("2026-07")).containsExactly("A billed 2 L 0.02");
  }

  @Test
  void sensorOfTwoAccountsHoldsBothAndItsWaterCountsOnce() {
    town.account("A", "m");
    town.account("B", "M");
    town.read("m", "2026-06-10", 100);
    town.tasks = 2;
    assertThat(town.briefs(BillRequest.of(Utility.month("2026-06")).forAccounts(List.of("B"))))
        .containsExactly("B held");

    BillRun run = town.run("2026-06");

    assertThat(run.bills().toList())
        .extracting(Bill::reason)
        .zipSatisfy(
            List.of("account B", "account A"),
            (reason, rival) -> assertThat(reason).contains(rival));
    assertThat(run.totals().meteredLiters()).isEqualTo("100");
  }

  @Test
  void overlappingLinksToOneAccountAreHeld() {
    town.account("A", "");
    town.meters("m account_id=A to=2026-06-20", "m account_id=A from=2026-06-05");
    town.read("m", "2026-06-10", 100);
    assertThat(town.bill("2026-06").reason()).contains("links to this account overlap");
  }

  @Test
  void undatedMoveDoesNotBillTheNewTenantForThePast() {
    town.account("Old", "m");
    town.daily("m", "2026-05-31T12:00", 100, 7);
    town.run("2026-05");
    town.account("Old", "");
    town.account("New", "m");

    assertThat(town.briefs("2026-05")).containsExactly("New held", "Old billed 100 L 1.00");
    assertThat(town.briefs("2026-06")).containsExactly("New billed 7 L 0.07", "Old held");
  }

  @Test
  void moveRecordedLateCreditsTheOldTenant() {
    town.account("Old", "m");
    town.daily("m", "2026-06-10", 100, 50);
    town.run("2026-06");
    town.account("New", "");
    town.meters("m account_id=Old to=2026-05-20", "m account_id=New from=2026-05-20");

    assertThat(
            town.run(BillRequest.of(Utility.month("2026-06")).forAccounts(List.of("New")))
                .bills()
                .first()
                .orElseThrow()
                .reason())
        .contains("account Old has been billed for the same water");
    assertThat(town.briefs("2026-06"))
        .containsExactly("New billed 150 L 1.50", "Old billed 0 L 0.00 r2 -1.50");
    assertThat(findings()).isEmpty();
  }

  @Test
  void waterIsNotBilledToTheNewTenantWhileTheOldBillCannotBeRevised() {
    town.account("Old", "m");
    town.daily("m", "2026-06-20", 100, 50);
    town.run("2026-06");
    town.account("New", "");
    town.meters("m account_id=Old to=2026-06-15", "m account_id=New from=2026-06-15");
    assertThat(town.briefs("2026-06")).containsExactly("New held", "Old held");
  }

  @Test
  void holdOfAnAccountThatWasNotServedEndsWithNoBill() {
    town.account("A", "");
    assertThat(town.briefs("2026-06")).containsExactly("A held");
    town.meters("m account_id=A from=2026-08-01");

    assertThat(town.briefs("2026-06")).isEmpty();
    assertThat(new Bills(town.store).ofAccount("A")).isEmpty();
    assertThat(town.run("2026-06").committed()).isEmpty();
  }

  private void billMayAndJune() {
    town.account("A", "m");
    town.meters("m kind=register");
    town.readsAt("m", "2026-05-01", 1000, "2026-05-29", 1100, "2026-06-29", 1500);
    assertThat(town.briefs("2026-05")).containsExactly("A billed 100 L 1.00");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 400 L 4.00");
  }

  private List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    assertThat(BillCheck.check(town.store, findings::add)).isPositive();
    return findings;
  }
}
