package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.account.Account;
import io.cistern.account.AccountFiles;
import io.cistern.account.Accounts;
import io.cistern.account.UtilityCalendar;
import io.cistern.billing.presentation.Explanation;
import io.cistern.billing.price.Circumstances;
import io.cistern.billing.price.DaysServed;
import io.cistern.billing.price.Price;
import io.cistern.billing.price.RoleLiters;
import io.cistern.billing.price.TariffBook;
import io.cistern.billing.price.TariffTerm;
import io.cistern.tariff.Tariff;
import io.cistern.tariff.Tariffs;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SeasonsTest extends CheckedUtilityTest {
  private static final String[] SEASONAL = {
    "price: {depends_on: season, values: {Winter: 1, Summer: 3}}", "bill: price*usage_ccf"
  };

  @Test
  void theCalendarAndNotAStaleColumnGivesTheSeason() {
    town.tariff("t", "2000-01-01", SEASONAL);
    town.account("A", "m", "tariff=t;season=Winter");
    flow("m", "2026-05-01", "2026-08-01", 1000);
    BillingPeriod period = Utility.days("2026-05-22", "2026-06-21");
    assertThat(town.bill(period).reason()).contains("season of 2026-05", "calendar import");

    calendar("month,season", "May,Winter", "6,Summer");
    // Ten days at 1, and twenty at 3.
    assertThat(Utility.brief(town.bill(period))).isEqualTo("A billed 30000 L 70.00");
    assertThat(standing("A", period).flags()).containsExactly("ignored_column");

    calendar("month,season", "2026-05,Summer");
    assertThat(Utility.brief(town.bill(period))).isEqualTo("A billed 30000 L 70.00");
    assertThat(town.briefs(BillRequest.of(period).withCurrentTerms(true)))
        .containsExactly("A billed 30000 L 90.00 r2 +20.00");
  }

  @Test
  void anAccountMayInsistOnItsOwnSeason() {
    town.tariff("t", "2000-01-01", SEASONAL);
    town.account("A", "m", "tariff=t;season=Winter;overrides=season");
    flow("m", "2026-06-01", "2026-07-01", 1000);
    calendar("month,season", "6,Summer");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 30000 L 30.00");
  }

  @Test
  void aBillThatTookItsSeasonFromTheAccountIsRevisedOnThoseTerms() {
    town.tariff("t", "2000-01-01", SEASONAL);
    town.account("A", "", "tariff=t;season=Winter;unmetered=yes");
    Account account = new Accounts(town.store).get("A").orElseThrow();
    TariffBook book = new TariffBook(town.store);
    Instant now = town.store.now();
    List<TariffTerm> terms = book.terms("t", now, JUNE);
    Circumstances kept =
        new Circumstances(
            book,
            now,
            List.of(terms.get(0).tariffId()),
            (id, winter) -> Optional.empty(),
            new RoleLiters(Map.of("main", new BigDecimal("5000"))));
    assertThat(
            Price.of(account, new DaysServed(JUNE, account, List.of()), name -> terms, kept)
                .total())
        .isEqualByComparingTo("5");
  }

  @Test
  void aTariffThatMapsMonthsToSeasonsNeedsNoCalendar() {
    town.tariff(
        "t",
        "2000-01-01",
        "season: {depends_on: usage_month, values: {6: Summer}}",
        SEASONAL[0],
        SEASONAL[1]);
    town.account("A", "m", "tariff=t;season=Winter");
    flow("m", "2026-06-01", "2026-07-01", 1000);
    assertThat(town.briefs("2026-06")).containsExactly("A billed 30000 L 90.00");
  }

  @Test
  void aMonthWithoutItsValueIsHeldAndDoesNotTakeTheTariffsDefault() {
    town.tariff("t", "2000-01-01", "et_amount: 38", "bill: et_amount");
    town.account("A", "m", "tariff=t");
    flow("m", "2026-06-01", "2026-08-01", 1000);
    calendar("month;ET Amount", "2026-06;5,5");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 30000 L 5.50");
    assertThat(town.bill("2026-07").reason()).contains("et_amount of 2026-07");
    assertThat(load(AccountFiles.CALENDAR, "month,season", "13,Summer").toString())
        .contains("Cannot use '13' as month");
    assertThatThrownBy(
            () ->
                UtilityCalendar.putAll(
                    town.store, List.of(Map.of("month", "6", "usage_month", "1"))))
        .hasMessageContaining("usage_month");
  }

  @Test
  void aBimonthlyTariffGetsTwoMonthsOfEvapotranspiration() {
    add(Utility.owrs("2000-01-01", "bill: et_amount").replace("monthly", "bimonthly"));
    town.account("A", "m", "tariff=t");
    flow("m", "2026-07-01", "2026-09-01", 1000);
    calendar("month,et_amount", "7,6", "8,5");
    assertThat(town.bill(Utility.days("2026-07-01", "2026-09-01")).total())
        .contains(new BigDecimal("11.00"));
  }

  @Test
  void theSewerIsChargedOnTheLastWintersAverage() {
    add(withWinter("[12, 1, 2]"));
    town.account("A", "m", "tariff=t;winter_average=7");
    flow("m", "2025-12-01", "2026-01-01", 400);
    flow("m", "2026-01-01", "2026-02-01", 800);
    flow("m", "2026-02-01", "2026-03-01", 600);
    flow("m", "2026-03-01", "2026-07-01", 1000);
    assertThat(town.briefs("2025-12")).containsExactly("A billed 12400 L 14.00");
    town.run("2026-01");
    assertThat(town.briefs("2026-02")).containsExactly("A billed 16800 L 14.00");

    // 12.4 + 24.8 + 16.8 kilolitres in three months are 18 a month.
    assertThat(town.briefs("2026-05")).containsExactly("A billed 31000 L 36.00");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 30000 L 36.00");
    assertThat(Explanation.of(town.store, standing("A", JUNE)).text())
        .contains("winter_average of 18 kilolitre");

    flow("m", "2026-02-01", "2026-03-01", 300);
    town.run("2026-02");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 30000 L 30.40 r2 -5.60");
  }

  @Test
  void aWinterThatIsNotKnownHoldsTheAccount() {
    add(withWinter("[2]"));
    town.account("A", "m", "tariff=t");
    flow("m", "2026-06-01", "2026-07-01", 1000);
    assertThat(town.bill("2026-06").reason()).contains("do not cover the winter, 2026-02");

    town.account("A", "m", "tariff=t;winter_average=7");
    assertThat(town.briefs("2026-02")).containsExactly("A held");
    assertThat(town.bill("2026-06").reason()).contains("bill for 2026-02, which is held");
    assertThatThrownBy(() -> add(withWinter("[12, 2]"))).hasMessageContaining("follow one another");
  }

  private static String withWinter(String months) {
    return Utility.owrs("2000-01-01", "bill: 2*min(usage_ccf, winter_average)")
        .replace("metadata:", "metadata:\n  winter_months: " + months);
  }

  private void add(String owrs) {
    new Tariffs(town.store).add("t", Tariff.parse("t", owrs));
  }

  private void calendar(String... lines) {
    assertThat(load(AccountFiles.CALENDAR, lines)).isEmpty();
  }
}
