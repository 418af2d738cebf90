package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.billing.ledger.Bills;
import java.time.Duration;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Periods that are wrong, unfinished or left out. */
class PeriodsTest {
  private static final BillingPeriod JUNE_IN_UTC =
      BillingPeriod.month(YearMonth.of(2026, 6), ZoneOffset.UTC);

  private final Utility town = new Utility();

  @BeforeEach
  void openAccount() {
    town.account("A", "m");
    town.steady("m", "2026-05-01", "2026-08-01", Duration.ofHours(1), 1);
  }

  @Test
  void monthThatHasBeenBilledIsRefusedInAnotherZone() {
    Bill june = town.bill("2026-06");
    assertThatThrownBy(() -> town.run(BillRequest.of(JUNE_IN_UTC)))
        .hasMessageContaining("it has been billed in America/Los_Angeles");
    assertThat(town.run(BillRequest.of(JUNE_IN_UTC).forAccounts(List.of("A"))).bills().toList())
        .extracting(Bill::reasonCode)
        .containsExactly("period_overlap");
    assertThat(new Bills(town.store).ofAccount("A")).containsExactly(june);
  }

  @Test
  void holdInTheWrongZoneEndsWhenTheRightOneIsBilled() {
    town.account("A", "m", "tariff=");
    assertThat(town.bill(JUNE_IN_UTC).reasonCode()).isEqualTo("tariff");
    town.account("A", "m");
    Bill june = town.bill("2026-06");
    assertThat(new Bills(town.store).ofAccount("A")).containsExactly(june);
  }

  @Test
  void periodThatHasNotEndedIsRefusedButForFinalBills() {
    BillRequest open =
        BillRequest.of(
            new BillingPeriod(
                LocalDate.of(2026, 6, 1), LocalDate.now(Utility.ZONE).plusDays(2), Utility.ZONE));
    assertThatThrownBy(() -> town.run(open)).hasMessageContaining("it has not ended");
    assertThatThrownBy(() -> town.run(open.forAccounts(List.of("A"))))
        .hasMessageContaining("service of the account A");
    assertThat(new Bills(town.store).runs()).isEmpty();
    town.meters("m account_id=A to=2026-06-11");
    assertThat(town.briefs(open.forAccounts(List.of("A")))).containsExactly("A billed 240 L 2.40");
  }

  @Test
  void finalBillLeavesNothingForTheMonthsRun() {
    town.account("B", "");
    town.meters("m account_id=A to=2026-06-11", "m account_id=B from=2026-06-11");
    town.run(BillRequest.of(Utility.days("2026-06-01", "2026-06-11")).forAccounts(List.of("A")));
    BillRun june = town.run("2026-06");
    assertThat(june.bills().map(Utility::brief).toList()).containsExactly("B billed 480 L 4.80");
    assertThat(june.unbilled()).isEmpty();
  }

  @Test
  void daysThatNoPeriodCoversAreReported() {
    assertThat(town.run("2026-05").uncovered()).isEmpty();
    assertThat(town.run("2026-07").uncovered())
        .containsExactly(new Uncovered(Utility.month("2026-06").range(), 1, "A"));
    town.run("2026-06");
    assertThat(town.run("2026-07").uncovered()).isEmpty();
  }
}
