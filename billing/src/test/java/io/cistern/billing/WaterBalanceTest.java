package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.account.Accounts;
import io.cistern.billing.balance.WaterBalance;
import io.cistern.billing.office.Erasure;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** In June, North is supplied with 30,000 L and its two houses use 18,000 and 6,000. */
class WaterBalanceTest extends CheckedUtilityTest {
  @BeforeEach
  void layOutTheNorth() {
    town.account("A", "a garden", "district=North");
    town.account("B", "b", "district=North");
    town.account("S", "s", "district=North");
    town.meters("s role=supply", "garden role=deduct");
    Map.of("a", 600, "garden", 100, "b", 200, "s", 1000)
        .forEach((sensor, liters) -> flow(sensor, "2026-05-01", "2026-08-01", liters));
  }

  @Test
  void theLossIsWhatWasSuppliedAndNotBilled() {
    assertThat(balance())
        .containsExactly(
            "[North, 30000, 0, null, incomplete, Accounts with days not billed: 2, such as A]");
    town.run("2026-06");
    assertThat(balance()).containsExactly("[North, 30000, 24000, 6000, whole, null]");
    assertThatThrownBy(() -> WaterBalance.of(town.store, JUNE, "distrct"))
        .hasMessageContaining("a value for 'distrct'");
  }

  @Test
  void noLossIsGivenWhereSomeWaterIsUnknown() {
    town.account("H", "dead", "district=North");
    town.account("T", "t", "district=South");
    town.account("X", "x");
    town.meters("t role=supply", "loose role=supply");
    flow("t", "2026-06-01", "2026-06-05", 1000);
    flow("x", "2026-06-01", "2026-07-01", 100);
    flow("loose", "2026-06-01", "2026-07-01", 200);
    town.run("2026-06");

    List<String> districts = balance();
    assertThat(districts)
        .hasSize(3)
        .startsWith(
            "[null, 6000, 3000, null, incomplete, Supply meters of no account: 1, such as loose]",
            "[North, 30000, 24000, null, incomplete, Accounts that are held: 1, such as H]");
    assertThat(districts.get(2))
        .startsWith("[South, null, 0, null, incomplete, Supply meters that cannot be read: 1");
  }

  @Test
  void billsOfOtherDatesAndMovesBetweenDistrictsCountByDays() {
    accounts("account_id,district,valid_from", "B,South,2026-06-21");
    town.run(BillRequest.of(Utility.days("2026-05-15", "2026-06-15")));
    town.run(BillRequest.of(Utility.days("2026-06-15", "2026-07-15")));
    List<String> districts = balance();
    assertThat(districts.get(0))
        .startsWith("[North, 30000, 22000, 8000, estimated, Bills that count by");
    assertThat(districts.get(1))
        .startsWith("[South, null, 2000, null, incomplete, No supply meter");
  }

  @Test
  void aRemovedAccountStillCountsAndAnErasedOneIsNotTakenForALoss() {
    town.run("2026-06");

    town.store.collection(Accounts.CONTAINER).remove("B");
    assertThat(balance()).containsExactly("[North, 30000, 24000, 6000, whole, null]");

    new Erasure(town.store).erase("A", Signature.ofThisUser(""));
    assertThat(balance().get(1))
        .startsWith("[North, 30000, 6000, 24000, estimated, Up to 18000 L of the loss");
  }

  @Test
  void aSupplyMeterOfTwoAccountsIsNotTrusted() {
    town.account("S2", "s", "district=North");
    town.run("2026-06");
    assertThat(balance().get(0)).contains("null, incomplete, Supply meters that are linked twice");
  }

  private List<String> balance() {
    return WaterBalance.of(town.store, JUNE, "district").stream()
        .map(one -> one.values().toString())
        .toList();
  }
}
