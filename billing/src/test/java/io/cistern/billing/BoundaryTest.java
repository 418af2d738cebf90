package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.cistern.billing.ledger.Bills;
import io.cistern.usage.Read;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which read opens and closes a bill. The house uses 600 L a day, so June costs 46.00. */
class BoundaryTest {
  private static final BillRequest ROUTE = BillRequest.of(Utility.days("2026-06-15", "2026-07-15"));

  private final Utility town = new Utility();

  @BeforeEach
  void openAccounts() {
    town.tariff("town", "2000-01-01", Utility.TOWN);
    town.account("A", "", "tariff=town");
    town.meters("m kind=register account_id=A");
  }

  @ParameterizedTest
  @CsvSource({
    "2026-06-28T00:00, 2026-07-01T10:00, 2026-06-28T00:00",
    "2026-06-27T23:00, 2026-07-04T00:00, 2026-07-04T00:00",
    "2026-06-30T00:00, 2026-07-01T00:00:20, 2026-07-01T00:00:20",
    "2026-06-27T23:00, 2026-07-04T01:00, 2026-07-01T00:00"
  })
  void readIsTheLastInTheWindowOrTheFirstAfterOrOnTheLine(
      String before, String after, String taken) {
    town.readsAt("m", "2026-06-01", 1000, before, 17_000, after, 19_000);
    Bill bill = town.bill("2026-06");
    Read closing = bill.basis().uses().get(0).boundaries().get(1);
    assertThat(closing.time()).isEqualTo(Utility.at(taken));
    assertThat(bill.status() == Bill.Status.ESTIMATED)
        .isEqualTo(closing.interpolated())
        .isEqualTo(!List.of(before, after).contains(taken));
  }

  @Test
  void outageIsHeldUntilItEndsAndThenPushesNoWaterIntoDearerTier() {
    town.dial("m", "2026-06-01", "2026-06-06", 1000, 600);
    assertThat(town.bill("2026-06").reasonCode()).isEqualTo("no_closing_read");
    town.dial("m", "2026-07-10", "2026-08-01", 1000 + 39 * 600, 600);
    Bill june = town.bill("2026-06");
    assertThat(Utility.brief(june)).isEqualTo("A estimated 18000 L 46.00");
    assertThat(june.estimatedLiters()).isEqualByComparingTo("15000");
    assertThat(june.flags()).containsExactly("interpolated");
    assertThat(town.briefs("2026-07")).containsExactly("A estimated 18600 L 47.20");

    town.read("m", "2026-07-01", 20_000);
    assertThat(town.briefs("2026-07"))
        .containsExactly("A billed 17600 L 45.20 r2 -2.00", "A billed 19000 L 48.00 r2 +2.00");
  }

  @Test
  void skippedReadIsInterpolatedThoughNoneLiesInThePeriod() {
    town.readsAt("m", "2026-05-01", 0, "2026-08-01", 92 * 600);
    assertThat(town.briefs("2026-06")).containsExactly("A estimated 18000 L 46.00");
  }

  @Test
  void outageAtMoveChargesEachTenantTheirOwnDays() {
    move("2026-06-25");
    town.dial("m", "2026-06-01", "2026-06-03", 1000, 600);
    town.dial("m", "2026-06-27", "2026-07-01", 1000 + 26 * 600, 600);
    assertThat(town.briefs("2026-06"))
        .containsExactly("A estimated 14400 L 36.80", "B estimated 3600 L 9.20");
  }

  @Test
  void linkGivenAsDateTakesThatDaysRead() {
    move("2026-07-10");
    town.readsAt(
        "m",
        "2026-06-15",
        18_000,
        "2026-07-09T10:00",
        32_000,
        "2026-07-10T10:00",
        33_000,
        "2026-07-15",
        36_000);
    assertThat(town.briefs(ROUTE))
        .containsExactly("A billed 15000 L 38.33", "B billed 3000 L 7.67");
  }

  @Test
  void periodsBoundaryTakesNoReadFromBeforeTheMove() {
    move("2026-06-30");
    town.readsAt(
        "m", "2026-06-01", 0, "2026-06-28", 16_200, "2026-07-02", 18_600, "2026-08-01", 36_600);
    assertThat(town.run("2026-06").bills().map(bill -> bill.liters().intValueExact()).toList())
        .containsExactly(17_400, 1200);
    assertThat(town.briefs("2026-07")).containsExactly("B billed 18000 L 46.00");
  }

  @ParameterizedTest
  @CsvSource({"0,A billed 18000 L 46.00", "9000,A held"})
  void newMeterWithoutOpeningReadMustStartAtZero(double first, String bill) {
    town.meters(
        "m kind=register account_id=A to=2026-07-01",
        "new kind=register account_id=A from=2026-07-01");
    town.readsAt("m", "2026-06-15", 18_000, "2026-07-01T10:05", 27_000);
    town.readsAt("new", "2026-07-05", first, "2026-07-15", first + 9000);
    assertThat(town.briefs(ROUTE)).containsExactly(bill);
  }

  @Test
  void replacedMeterIsBilledUpToItsLastReadOfTheDay() {
    town.meters(
        "m kind=register account_id=A to=2026-06-12",
        "new kind=register account_id=A from=2026-06-12");
    town.readsAt("m", "2026-06-01", 0, "2026-06-12", 6600, "2026-06-12T10:00", 7000);
    town.readsAt("new", "2026-06-12T10:00", 0, "2026-07-01", 11_000);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 46.00");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void periodsOfOtherLengthsShareTheirBoundaryInEitherOrder(boolean shortFirst) {
    town.readsAt("m", "2026-06-01", 0, "2026-06-29", 16_800, "2026-07-05", 20_400);
    List<BillingPeriod> periods =
        List.of(Utility.days("2026-07-01", "2026-07-05"), Utility.month("2026-06"));
    (shortFirst ? periods : Lists.reverse(periods))
        .forEach(period -> town.run(BillRequest.of(period)));
    assertThat(new Bills(town.store).ofAccount("A"))
        .extracting(bill -> bill.liters().intValueExact())
        .containsExactly(18_000, 2400);
  }

  @Test
  void lateReadAtMoveRevisesBothTenantsFromTheNextMonthsRun() {
    move("2026-06-25");
    town.readsAt("m", "2026-06-01", 0, "2026-07-10", 23_400, "2026-08-01", 36_600);
    town.run("2026-06");
    town.readsAt("m", "2026-06-25", 10_000, "2026-07-01", 19_000);
    assertThat(
            town.run(BillRequest.of(Utility.month("2026-07")).forAccounts(List.of("B")))
                .bills()
                .toList())
        .extracting(Bill::reasonCode)
        .containsExactly("boundary");
    town.tasks = 2;
    assertThat(
            town.run("2026-07")
                .bills()
                .map(bill -> bill.accountId() + " " + bill.liters())
                .toList())
        .containsExactly("A 10000", "B 17600", "B 9000");
  }

  private void move(String day) {
    town.account("B", "", "tariff=town");
    town.meters(
        "m kind=register account_id=A to=" + day, "m kind=register account_id=B from=" + day);
  }
}
