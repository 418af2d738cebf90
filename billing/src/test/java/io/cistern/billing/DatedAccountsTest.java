package io.cistern.billing;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.account.Account;
import io.cistern.account.AccountFiles;
import io.cistern.account.Accounts;
import io.cistern.billing.office.Removals;
import io.cistern.billing.presentation.Explanation;
import io.cistern.container.Store;
import io.cistern.ingest.ImportOptions;
import io.cistern.internal.store.MemoryStores;
import io.cistern.output.Format;
import io.cistern.table.Input;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The house uses 600 L a day, at 2 a kilolitre and 30 a month, less its discount in percent. */
class DatedAccountsTest extends CheckedUtilityTest {
  @BeforeEach
  void openTheAccount() {
    town.tariff(
        "t",
        "2000-01-01",
        "discount: 0",
        "fixed: 30",
        "bill: (fixed+2*usage_ccf)*(1-discount/100)");
    town.account("A", "m", "tariff=t");
    flow("m", "2026-06-01", "2026-10-01", 600);
  }

  @Test
  void aDiscountFromAugustDoesNotReachJune() {
    accounts("account_id,discount,valid_from", "A,50,2026-08-01");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 66.00");
    assertThat(town.briefs("2026-08")).containsExactly("A billed 18600 L 33.60");

    accounts("account_id,discount,sensor_ids,valid_from", "A,10,other,2026-09-01");
    assertThat(withCurrentTerms("2026-06")).containsExactly("A billed 18000 L 66.00");
    assertThat(withCurrentTerms("2026-08")).containsExactly("A billed 18600 L 33.60");
  }

  @Test
  void aChangeInsideAPeriodSplitsItByDays() {
    accounts("account_id,discount,tariff,Valid From", "A,,flat,2026-06-21", "A,50,,2026-06-11");
    // Ten days each of 66, of 33, and of the 180 that flat charges.
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 93.00");
    assertThat(Explanation.of(town.store, standing("A", JUNE)).text())
        .contains("Before 2026-06-11, discount was blank", "Tariff t,", "Tariff flat,");

    BillRequest.Proposal free =
        new BillRequest.Proposal(Utility.owrs("2000-01-01", "bill: 0"), "t");
    assertThat(town.run(BillRequest.of(JUNE).comparing(free)).comparisons().toList())
        .extracting(Comparison::proposed)
        .containsExactly(Optional.of(new BigDecimal("60.00")));
  }

  @Test
  void aBackdatedChangeRevisesABillOnlyWithCurrentTerms() {
    town.run("2026-06");
    accounts("account_id,discount,valid_from", "A,50,2026-06-16");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 66.00");
    assertThat(withCurrentTerms("2026-06")).containsExactly("A billed 18000 L 49.50 r2 -16.50");
  }

  @Test
  void rowsMayArriveInAnyOrder() {
    accounts("account_id,discount,valid_from", "A,,2026-09-01");
    accounts("account_id,discount,valid_from", "A,50,2026-08-01");
    accounts("account_id,discount", "A,10");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 59.40");
    assertThat(town.briefs("2026-08")).containsExactly("A billed 18600 L 33.60");
    assertThat(town.briefs("2026-09")).containsExactly("A billed 18000 L 66.00");
  }

  @Test
  void anUndatedCorrectionPassesRowsThatOnlyRepeatTheOldValue() {
    accounts("account_id,fixed,discount,valid_from", "A,30,0,", "A,30,50,2026-08-01");
    accounts("account_id,fixed", "A,40");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 76.00");
    assertThat(town.briefs("2026-09")).containsExactly("A billed 18000 L 38.00");
  }

  @RepeatedTest(20)
  void anyRowsInAnyOrderCostWhatTheirDaysDo(RepetitionInfo repetition) {
    Random random = new Random(repetition.getCurrentRepetition());
    NavigableMap<LocalDate, Integer> fixed = new TreeMap<>(Map.of(LocalDate.MIN, 30));
    NavigableMap<LocalDate, Integer> discount = new TreeMap<>(Map.of(LocalDate.MIN, 0));
    for (int i = 0; i < 8; i++) {
      LocalDate day = JUNE.from().plusDays(5L * random.nextInt(10) - 10);
      boolean isFixed = random.nextBoolean();
      int value = 30 * random.nextInt(3);
      (isFixed ? fixed : discount).put(day, value);
      accounts(
          "account_id,valid_from," + (isFixed ? "fixed" : "discount"), "A," + day + "," + value);
    }
    int centsOfThirtyMonths =
        JUNE.from()
            .datesUntil(JUNE.to())
            .mapToInt(
                day ->
                    (requireNonNull(fixed.floorEntry(day)).getValue() + 36)
                        * (100 - requireNonNull(discount.floorEntry(day)).getValue()))
            .sum();
    assertThat(town.bill("2026-06").total())
        .contains(BigDecimal.valueOf(centsOfThirtyMonths / 30, 2));
  }

  @Test
  void aMeterThatWasListedEarlierCannotBeRemoved() {
    town.meters("m unit=dL");
    accounts("account_id,sensor_ids,valid_from", "A,n,2026-07-16");
    assertThatThrownBy(() -> new Removals(town.store).removeMeter("m"))
        .hasMessageContaining("lists it");
  }

  @Test
  void datedSensorsMoveFromOneAccountToAnother() {
    flow("n", "2026-07-16", "2026-08-01", 100);
    accounts(
        "account_id,sensor_ids,tariff,class,valid_from",
        "A,n,,,2026-07-16",
        "B,m,flat,HOME,2026-07-16");
    assertThat(town.briefs("2026-06")).containsExactly("A billed 18000 L 66.00");
    assertThat(town.briefs("2026-07"))
        .containsExactly("A billed 10600 L 51.20", "B billed 9600 L 96.00");
  }

  @Test
  void faultyRowsRejectTheirAccount() {
    assertThat(
            load(
                    AccountFiles.ACCOUNTS,
                    "account_id,discount,valid_from",
                    "A,1,2026-08-01",
                    "A,2,2026-08-01",
                    "B,1,soon",
                    "C,1,2026-08-01")
                .toString())
        .contains("an earlier row has other details", "Cannot use 'soon' as valid_from");
    assertThat(new Accounts(town.store).between("", "").map(one -> one.id() + one.dates()).toList())
        .containsExactly("A[]", "C[2026-08-01]");
  }

  @ParameterizedTest
  @EnumSource(value = Format.class, names = "TABLE", mode = EnumSource.Mode.EXCLUDE)
  void anExportImportsAgainWithEveryDate(Format format) {
    accounts(
        "account_id,billing_name,discount,valid_from", "A,Ann,12.5,2026-08-01", "A,,,2026-09-01");
    accounts(
        "account_id,sensor_ids,tariff,valid_from", "A,m n,flat,2026-07-04", "B,b,t,2026-07-01");
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    AccountFiles.export(town.store, Accounts.CONTAINER, Optional.empty()).write(format, file);

    Store copy = MemoryStores.newStore();
    AccountFiles.ACCOUNTS.run(
        Input.of("accounts", file.toByteArray()),
        ImportOptions.builder().build(),
        Optional.of(copy),
        rejection -> {});

    Account ann = new Accounts(copy).get("A").orElseThrow();
    assertThat(ann.spells(LocalDate.of(2026, 1, 1), LocalDate.of(2027, 1, 1)))
        .map(
            spell ->
                spell.from()
                    + " "
                    + Stream.of("billing_name", "sensor_ids", "tariff", "discount")
                        .map(spell.account()::value)
                        .toList())
        .containsExactly(
            "2026-01-01 [Ann, m, t, ]",
            "2026-07-04 [Ann, m n, flat, ]",
            "2026-08-01 [Ann, m n, flat, 12.5]",
            "2026-09-01 [Ann, m n, flat, ]");
    assertThat(new Accounts(copy).get("B").orElseThrow().spells(LocalDate.MIN, LocalDate.MAX))
        .isEqualTo(
            new Accounts(town.store).get("B").orElseThrow().spells(LocalDate.MIN, LocalDate.MAX));

    List<Account> before = new Accounts(town.store).getAll(List.of("A", "B"));
    AccountFiles.ACCOUNTS.run(
        Input.of("accounts", file.toByteArray()),
        ImportOptions.builder().build(),
        Optional.of(town.store),
        rejection -> {});
    assertThat(new Accounts(town.store).getAll(List.of("A", "B"))).isEqualTo(before);
  }
}
