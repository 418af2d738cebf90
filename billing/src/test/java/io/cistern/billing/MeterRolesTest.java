package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.billing.office.MonthEnd;
import io.cistern.billing.presentation.Explanation;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A kilolitre costs 1, and 2 more for the sewer unless it is deducted; irrigation costs 5. */
class MeterRolesTest extends CheckedUtilityTest {
  @BeforeEach
  void openTheAccount() {
    town.tariff(
        "t", "2000-01-01", "bill: usage_ccf + 2*(usage_ccf-usage_deduct) + 5*usage_irrigation");
    town.tariff("fire", "2000-01-01", "bill: 30");
    town.account("A", "m d i", "tariff=t");
    town.meters("d role=deduct", "i role=Irrigation");
  }

  @Test
  void eachRoleIsPricedApartAndEachLitreCountsOnce() {
    flows("2026-07-01", "2026-07-01", "2026-07-01");
    town.account("B", "b", "tariff=t");
    town.account("S", "s");
    town.meters("s role=supply", "loose role=supply");
    List.of("b", "s", "loose").forEach(sensor -> flow(sensor, "2026-06-01", "2026-07-01", 400));

    BillRun run = town.run("2026-06");

    // 18 + 2 x (18 - 3) + 5 x 6, and 12 + 2 x 12.
    assertThat(run.bills().map(Utility::brief).toList())
        .containsExactly("A billed 24000 L 78.00", "B billed 12000 L 36.00");
    assertThat(run.totals().meteredLiters()).isEqualByComparingTo("36000");
    assertThat(run.unbilled()).isEmpty();
    assertThat(new MonthEnd(town.store, JUNE).gaps().toList()).isEmpty();
    Explanation explanation = Explanation.of(town.store, standing("A", JUNE));
    assertThat(explanation.text()).contains("usage_deduct of 3 kilolitre: 3000 L");
    assertThat(explanation.days().get(0).measured()).isEqualByComparingTo("800");
  }

  @Test
  void aProposalSeesTheRolesToo() {
    flows("2026-07-01", "2026-07-01", "2026-07-01");
    assertThat(proposed("bill: usage_ccf + 10*usage_irrigation - usage_deduct").proposed())
        .contains(new BigDecimal("75.00"));
    assertThat(proposed("bill: usage_ccf").reason()).contains("does not use usage_irrigation");
  }

  @Test
  void waterThatTheTariffWouldGiveAwayIsHeld() {
    flows("2026-07-01", "2026-07-01", "2026-07-01");
    town.account("A", "m d i");
    assertThat(town.bill("2026-06").reason()).contains("would be free");
    town.account("A", "m d");
    assertThat(town.bill("2026-06").flags()).containsExactly("unused_deduct");
  }

  @Test
  void aMistypedRoleIsNotTakenForNoWater() {
    flows("2026-07-01", "2026-07-01", "2026-07-01");
    town.tariff("t", "2000-01-01", "bill: usage_ccf + usage_irigation");
    town.account("A", "m", "tariff=t");
    assertThat(town.bill("2026-06").reason()).contains("needs 'usage_irigation'");
    assertThatThrownBy(() -> town.meters("x role=ccf")).hasMessageContaining("as role");
  }

  @Test
  void aDeductAboveTheMainIsHeldUntilAPersonGivesEnoughLitres() {
    flows("2026-07-01", "2026-07-01", "2026-07-01");
    flow("m", "2026-05-01", "2026-07-01", 80);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("deduct");
    assertThatThrownBy(() -> release(8_000)).hasMessageContaining("more than the 2000 L");
    release(10_000);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 10000 L 36.00");
  }

  @Test
  void aDeductMeterAloneIsHeld() {
    town.account("A", "d", "tariff=t");
    flow("d", "2026-06-01", "2026-07-01", 0);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("no_meter");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEstimateStandsInOnlyForTheRolesThatAreHeld(boolean mayIsBilled) {
    flows("2026-06-03", "2026-06-03", "2026-06-01");
    flow("i", "2026-06-01", "2026-07-01", 400);
    if (mayIsBilled) {
      town.run("2026-05");
    }
    town.run("2026-06");
    assertThatThrownBy(() -> release(30_000)).hasMessageContaining("litres of each role");

    office.release("A", JUNE, Release.Way.ESTIMATE, Optional.empty(), CLERK);
    // 18 + 2 x (18 - 3) as in May, and 5 x 12 as measured.
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 30000 L 108.00");

    flow("m", "2026-06-03", "2026-07-01", 600);
    flow("d", "2026-06-03", "2026-07-01", 100);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 30000 L 108.00 r2 +0.00");
  }

  @Test
  void givenLitresGoToTheRoleThatIsHeld() {
    flows("2026-07-01", "2026-07-01", "2026-06-03");
    town.run("2026-06");
    assertThatThrownBy(() -> release(17_000)).hasMessageContaining("does not settle");
    release(20_000);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 20000 L 58.00");
  }

  @Test
  void aFireLineIsBilledForItsDaysOnlyIfItIsDeclared() {
    town.account("A", "", "tariff=fire");
    accounts(
        "account_id,tariff,class,unmetered,valid_from",
        "F,fire,HOME,yes,2026-06-21",
        "F,,,ended,2026-08-01");
    assertThat(town.briefs("2026-05")).containsExactly("A held");
    assertThat(town.briefs("2026-06")).containsExactly("A held", "F billed 0 L 10.00");
    assertThat(new MonthEnd(town.store, Utility.days("2026-06-01", "2026-09-01")).gaps().toList())
        .filteredOn(gap -> gap.accountId().equals("F"))
        .extracting(MonthEnd.Gap::days)
        .containsExactly(31L);
    assertThat(town.briefs("2026-07")).containsExactly("A held", "F billed 0 L 30.00");
    assertThat(town.briefs("2026-08")).containsExactly("A held");
    assertThat(town.run("2026-07").committed()).isEmpty();
  }

  @Test
  void aFireLineIsNotBilledTwiceForOverlappingPeriods() {
    town.account("A", "", "tariff=fire;unmetered=yes");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 0 L 30.00");
    assertThat(town.bill(Utility.days("2026-06-15", "2026-07-15")).reasonCode())
        .isEqualTo("period_overlap");
  }

  /** From May, each until its date: 600 L a day, 100 of them deducted, and 200 of irrigation. */
  private void flows(String main, String deduct, String irrigation) {
    flow("m", "2026-05-01", main, 600);
    flow("d", "2026-05-01", deduct, 100);
    flow("i", "2026-05-01", irrigation, 200);
  }

  private void release(long liters) {
    office.release("A", JUNE, Release.Way.LITERS, Optional.of(BigDecimal.valueOf(liters)), CLERK);
  }

  private Comparison proposed(String bill) {
    BillRequest.Proposal proposal = new BillRequest.Proposal(Utility.owrs("2000-01-01", bill), "");
    return town.run(BillRequest.of(JUNE).comparing(proposal)).comparisons().first().orElseThrow();
  }
}
