package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Futures;
import io.cistern.CisternException;
import io.cistern.Finding;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.ledger.Posting;
import io.cistern.billing.office.BillingOffice;
import io.cistern.billing.office.MonthEnd;
import io.cistern.billing.office.Postings;
import io.cistern.billing.presentation.Explanation;
import io.cistern.billing.run.BillCheck;
import io.cistern.query.Query;
import io.cistern.tariff.Tariff;
import io.cistern.tariff.Tariffs;
import io.cistern.usage.Hold;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The house uses 600 L a day, so under the town's tariff June costs 46.00 and July 47.20. */
class OfficeTest {
  private static final Signature CLERK = new Signature("clerk", "checked on site");
  private static final BillingPeriod JUNE = Utility.month("2026-06");
  private static final BillingPeriod JULY = Utility.month("2026-07");

  private final Utility town = new Utility();
  private final BillingOffice office = new BillingOffice(town.store);

  @BeforeEach
  void openTheAccount() {
    town.tariff("town", "2000-01-01", Utility.TOWN);
    town.account("A", "m1", "tariff=town");
    town.meters("m1 kind=register");
  }

  @AfterEach
  void theLedgerVerifies() {
    List<Finding> findings = new ArrayList<>();
    BillCheck.check(town.store, findings::add);
    assertThat(findings).isEmpty();
  }

  @Test
  void aDraftIssuesNothingAndItsApprovalIssuesExactlyIt() {
    dial("2026-06-01", "2026-07-01");
    long draft = draft(BillRequest.of(JUNE));
    assertThat(standing(JUNE)).isEmpty();
    assertThat(postings()).isEmpty();
    assertThat(Query.parse("SELECT * FROM BILLS").run(town.store).toList()).isEmpty();

    town.read("m1", "2026-07-01", 999_999);
    Run approval = office.approve(draft, CLERK);

    assertThat(standing(JUNE)).containsExactly("A billed 18000 L 46.00");
    assertThat(postings()).containsExactly("2 service_charge 20.00", "2 commodity_charge 26.00");
    assertThat(new Postings(town.store).of(draft).toList()).hasSize(2);
    assertThat(approval.decision()).isEqualTo(new Decision(Decision.Kind.APPROVE, CLERK, draft));
    assertThat(new Bills(town.store).find("A", JUNE).flatMap(Bill::number))
        .contains("2-A-20260601");
    assertRefused(() -> office.approve(draft, CLERK), "it was approved in run 2");
    assertRefused(() -> office.discard(draft, CLERK), "it was approved in run 2");
  }

  @Test
  void aDraftOutlivesTheRunsOfOtherAccountsButNotOneOfItsOwn() {
    dial("2026-06-01", "2026-07-01");
    town.account("B", "m2");
    town.steady("m2", "2026-06-01", "2026-07-01", Duration.ofHours(1), 10);
    long first = draft(BillRequest.of(JUNE).forAccounts(List.of("A")));
    long second = draft(BillRequest.of(JUNE));
    // Enough entries that the drafts are found through the index.
    town.run(BillRequest.of(JUNE).forAccounts(List.of("B")));
    IntStream.range(0, 20).forEach(i -> office.adjust("B", JUNE, BigDecimal.ONE, "", CLERK));

    assertRefused(() -> office.approve(second, CLERK), "run 3 has billed the account B since");
    office.approve(first, CLERK);
    office.discard(second, CLERK);

    assertThat(standing(JUNE))
        .containsExactly("A billed 18000 L 46.00", "B billed 7200 L 92.00 r21 +1.00");
    assertThat(office.openDrafts()).isEmpty();
    assertRefused(() -> office.approve(second, CLERK), "it was discarded");
  }

  @Test
  void aDraftIsNotApprovedAfterAnImportForItsDaysWasReverted() {
    dial("2026-06-01", "2026-07-01");
    long draft = draft(BillRequest.of(JUNE));
    office.record(Decision.Kind.REVERT_IMPORT, Utility.days("2026-06-10", "2026-06-12"), CLERK);

    assertRefused(() -> office.approve(draft, CLERK), "run 2 has reverted an import");
  }

  @Test
  void aCancelledWinterBillHoldsTheSewerChargeThatRestsOnIt() {
    new Tariffs(town.store)
        .add(
            "sewer",
            Tariff.parse(
                "sewer",
                """
        metadata: {bill_frequency: monthly, bill_unit: kilolitre, winter_months: [2]}
        rate_structure:
          HOME: {winter_average: 99, bill: winter_average}
        """));
    town.account("A", "m1", "tariff=sewer");
    dial("2026-02-01", "2026-07-01");
    town.run("2026-02");
    office.cancel("A", Utility.month("2026-02"), CLERK);
    assertThat(town.bill("2026-06").reason()).contains("2026-02, which was cancelled");

    town.run("2026-02");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 18.00");
  }

  @Test
  void aReviewerSeesHoldsFirstAndTheMostMoneyAtTheTop() {
    dial("2026-05-01", "2026-07-01");
    for (int size : List.of(1, 3, 2)) {
      town.account("H" + size, "h" + size);
      town.steady("h" + size, "2026-05-01", "2026-06-03", Duration.ofHours(1), 10 * size);
    }
    town.run("2026-05");

    assertThat(
            town.run(BillRequest.of(JUNE).asDraft())
                .review()
                .map(line -> line.bill().accountId() + " " + line.atStake())
                .toList())
        .containsExactly("H3 223.20", "H2 148.80", "H1 74.40", "A 46.00");
  }

  @Test
  void anEstimateLastsThroughRerunsAndTheNextRealReadTruesItUp() {
    dial("2026-05-01", "2026-06-05");
    town.run("2026-05");
    assertThat(town.briefs("2026-06")).containsExactly("A held");

    office.release("A", JUNE, Release.Way.ESTIMATE, Optional.empty(), CLERK);
    assertThat(town.run("2026-06").committed()).isEmpty();
    assertThat(standing(JUNE)).containsExactly("A estimated 18000 L 46.00");
    assertThat(explained(JUNE))
        .contains("released by clerk (checked on site)", "the daily use in 2026-05");
    assertRefused(
        () -> office.release("A", JUNE, Release.Way.ESTIMATE, Optional.empty(), CLERK),
        "it is not held");

    // 400 L a day since 5 June.
    town.read("m1", "2026-08-01", 100_000 + 35 * 600 + 57 * 400);
    assertThat(town.briefs("2026-07"))
        .containsExactly("A estimated 12400 L 34.80", "A estimated 12800 L 35.60 r2 -10.40");
    assertThat(new Bills(town.store).find("A", JUNE).orElseThrow().flags())
        .doesNotContain(Bill.RELEASED);
  }

  @Test
  void theSameMonthLastYearIsPreferredAndTheThirdEstimateNeedsAPerson() {
    town.dial("m1", "2025-06-01", "2025-07-01", 100_000, 900);
    town.dial("m1", "2025-07-01", "2026-06-01", 127_000, 600);
    town.run("2025-06");
    town.run("2026-05");
    for (String month : List.of("2026-06", "2026-07", "2026-08")) {
      town.run(month);
    }

    office.release("A", JUNE, Release.Way.ESTIMATE, Optional.empty(), CLERK);
    Hold.Code code =
        Hold.Code.valueOf(
            Ascii.toUpperCase(new Bills(town.store).find("A", JULY).orElseThrow().reasonCode()));
    office.releaseAll(code, JULY, Release.Way.ESTIMATE, CLERK);
    BillingPeriod august = Utility.month("2026-08");
    assertRefused(
        () -> office.release("A", august, Release.Way.ESTIMATE, Optional.empty(), CLERK),
        "third estimate in a row");
    office.release("A", august, Release.Way.LITERS, Optional.of(new BigDecimal("5000")), CLERK);

    assertThat(standing(JUNE)).containsExactly("A estimated 27000 L 78.00");
    assertThat(standing(august)).containsExactly("A estimated 5000 L 25.00");
  }

  @Test
  void withoutAnEarlierBillTheReadingsBeforeGiveTheEstimateEvenInADraft() {
    dial("2026-05-01", "2026-06-05");
    draft(BillRequest.of(JUNE));

    office.release(
        "A",
        office.periodOf("A", JUNE.from(), JUNE.to(), Optional.empty()),
        Release.Way.ESTIMATE,
        Optional.empty(),
        CLERK);

    assertThat(standing(JUNE)).containsExactly("A estimated 18000 L 46.00");
  }

  @Test
  void aReadThatIsTooLargeToBelieveCanBeAccepted() {
    town.monthly("m1", "2026-04-01", 100_000, 118_000, 136_000, 336_000);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("outlier");

    office.release("A", JUNE, Release.Way.ACCEPT, Optional.empty(), CLERK);

    // 20 + 10 + 20 + 180 * 4
    assertThat(town.briefs("2026-06")).containsExactly("A billed 200000 L 770.00");
    assertThat(town.bill("2026-06").flags()).contains(Bill.RELEASED);
  }

  @Test
  void noNumberOfLitresSettlesAFaultOfTheTariffOrAcceptsDoubledReadings() {
    town.account("A", "m1", "tariff=unknown");
    dial("2026-06-01", "2026-06-05");
    town.account("B", "m2");
    town.steady("m2", "2026-06-01", "2026-07-01", Duration.ofHours(1), 10);
    town.steady("m2", "2026-06-01T00:00:01", "2026-07-01T00:00:01", Duration.ofHours(1), 10);
    town.run("2026-06");

    assertRefused(
        () -> office.release("A", JUNE, Release.Way.LITERS, Optional.of(BigDecimal.TEN), CLERK),
        "The tariff 'unknown' is unknown");
    assertRefused(
        () -> office.release("B", JUNE, Release.Way.ACCEPT, Optional.empty(), CLERK),
        "does not settle its hold");
    assertRefused(
        () ->
            office.release(
                "B",
                JUNE,
                Release.Way.LITERS,
                Optional.of(BigDecimal.TEN),
                new Signature("clerk", " ")),
        "without a reason");
  }

  @Test
  void aCreditLeavesTheWaterAloneAndOutlivesARevision() {
    dial("2026-06-01", "2026-06-29");
    town.run("2026-06");
    office.adjust("A", JUNE, new BigDecimal("-12.5"), "leak credit", CLERK);
    assertThat(standing(JUNE)).containsExactly("A billed 16800 L 31.10 r2 -12.50");
    assertThat(town.run("2026-06").committed()).isEmpty();

    dial("2026-06-01", "2026-07-01");

    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 33.50 r3 +2.40");
    assertThat(postings()).endsWith("2 leak credit -12.50", "3 commodity_charge 2.40");
    assertThat(explained(JUNE))
        .contains("leak credit by clerk (checked on site): -12.50", "gives the same total");
    assertRefused(
        () -> office.adjust("A", JUNE, new BigDecimal("0.001"), "", CLERK), "whole cents");
    assertRefused(() -> office.adjust("A", JULY, BigDecimal.ONE, "", CLERK), "it has no bill");
  }

  @Test
  void cancellingARunInTheWrongZoneFreesTheMonthAndEndsItsHolds() {
    dial("2026-05-30", "2026-07-02");
    town.account("B", "");
    BillingPeriod wrong = BillingPeriod.month(YearMonth.of(2026, 6), ZoneId.of("Asia/Tokyo"));
    town.run(BillRequest.of(wrong));
    assertThatThrownBy(() -> town.run("2026-06")).hasMessageContaining("cancel that run");

    office.cancel(1, CLERK);

    assertThat(standing(wrong)).isEmpty();
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 46.00", "B held");
    assertThat(postings())
        .containsExactlyInAnyOrder(
            "1 service_charge 20.00",
            "1 commodity_charge 26.00",
            "2 service_charge -20.00",
            "2 commodity_charge -26.00",
            "3 service_charge 20.00",
            "3 commodity_charge 26.00");
    assertRefused(() -> office.cancel(1, CLERK), "nothing that it made still stands");
    assertRefused(() -> office.cancel(2, CLERK), "it is a cancellation");
  }

  @Test
  void cancellingARevisionRestoresTheBillUnlessTheNextMonthRestsOnIt() {
    dial("2026-06-01", "2026-06-29");
    town.run("2026-06");
    dial("2026-06-01", "2026-08-01");
    town.run("2026-06");

    office.cancel(2, CLERK);
    assertThat(standing(JUNE)).containsExactly("A billed 16800 L 43.60 r3 -2.40");

    town.run("2026-06");
    town.run("2026-07");
    assertRefused(() -> office.cancel(4, CLERK), "run 5 has billed the account A since");
  }

  @Test
  void theMonthsEndListsTheDaysThatNoCycleHasBilled() {
    dial("2026-05-01", "2026-07-20");
    town.account("B", "m2");
    town.account("C", "m3");
    town.meters("m4 account_id=D from=2026-06-21");
    town.account("D", "");
    town.run(BillRequest.of(Utility.days("2026-05-15", "2026-06-15")).forAccounts(List.of("A")));
    town.run(BillRequest.of(JUNE).forAccounts(List.of("B")));

    MonthEnd report = new MonthEnd(town.store, JUNE);

    assertThat(report.gaps().map(gap -> gap.values().toString()).toList())
        .containsExactly(
            "[A, 2026-06-15, 2026-07-01, 16, not_billed]",
            "[B, 2026-06-01, 2026-07-01, 30, unknown_sensor]",
            "[C, 2026-06-01, 2026-07-01, 30, not_billed]",
            "[D, 2026-06-21, 2026-07-01, 10, not_billed]");
    assertThat(report.periods())
        .extracting(one -> one.total() + " " + one.held())
        .containsExactly("47.20 0", "0.00 1");
  }

  @Test
  void ofDecisionsThatRaceEachCountsOnceOrIsRefused() throws Exception {
    dial("2026-06-01", "2026-07-01");
    long draft = draft(BillRequest.of(JUNE));
    assertThat(race(() -> office.approve(draft, CLERK))).isEqualTo(1);
    assertThat(race(() -> office.adjust("A", JUNE, BigDecimal.ONE, "", CLERK))).isEqualTo(4);
    assertThat(standing(JUNE)).containsExactly("A billed 18000 L 50.00 r5 +1.00");
    assertThat(race(() -> office.cancel("A", JUNE, CLERK))).isEqualTo(1);
    assertThat(
            new Postings(town.store)
                .after(0).map(Posting::amount).toList().stream().reduce(BigDecimal::add))
        .contains(new BigDecimal("0.00"));
  }

  /** Returns how many of four threads succeed. */
  private static long race(Runnable decision) throws Exception {
    CyclicBarrier start = new CyclicBarrier(4);
    Callable<Boolean> one =
        () -> {
          start.await();
          try {
            decision.run();
            return true;
          } catch (CisternException refused) {
            return false;
          }
        };
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      return threads.invokeAll(Collections.nCopies(4, one)).stream()
          .filter(Futures::getUnchecked)
          .count();
    } finally {
      threads.shutdown();
    }
  }

  private void dial(String from, String to) {
    town.dial("m1", from, to, 100_000, 600);
  }

  private long draft(BillRequest request) {
    return town.run(request.asDraft()).committed().orElseThrow().number();
  }

  private List<String> standing(BillingPeriod period) {
    return new Bills(town.store).of(period).map(Utility::brief).toList();
  }

  private String explained(BillingPeriod period) {
    return Explanation.of(town.store, new Bills(town.store).find("A", period).orElseThrow()).text();
  }

  private List<String> postings() {
    return new Postings(town.store)
        .after(0)
        .map(one -> one.run() + " " + one.line() + " " + one.amount())
        .toList();
  }

  private void assertRefused(Runnable decision, String why) {
    long last = new Bills(town.store).lastRun();
    assertThatThrownBy(decision::run)
        .isInstanceOf(CisternException.class)
        .hasMessageContaining(why);
    assertThat(new Bills(town.store).lastRun()).isEqualTo(last);
  }
}
