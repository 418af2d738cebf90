package io.cistern.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.NotFoundException;
import io.cistern.account.Accounts;
import io.cistern.account.Meter;
import io.cistern.account.Meters;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.office.Removals;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RemovalsTest {
  private final Utility town = new Utility();
  private final Removals removals = new Removals(town.store);

  @Test
  void aRemovedAccountKeepsItsBillsAndItsWaterIsNotChargedAgain() {
    town.account("A", "a");
    town.steady("a", "2026-06-01", "2026-08-01", Duration.ofHours(1), 10);
    town.run("2026-06");
    removals.removeAccount("A");
    assertThat(new Accounts(town.store).get("A")).isEmpty();
    assertThat(town.briefs("2026-07")).isEmpty();

    town.account("B", "a");
    assertThat(town.briefs("2026-06")).contains("B held");
    assertThat(new Bills(town.store).ofAccount("A"))
        .extracting(Utility::brief)
        .containsExactly("A billed 7200 L 72.00");
    assertThatThrownBy(() -> removals.removeAccount("A")).isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> removals.removeAccount("B"))
        .hasMessageContaining("it is held for 2026-06");
    assertThat(new Accounts(town.store).get("B")).isPresent();
  }

  @Test
  void aMeterIsRemovedOnlyIfNoBillCanGoWrong() {
    town.account("A", "");
    town.account("B", "listed");
    town.meters(
        "billed account_id=A",
        "listed kind=register",
        "spare account_id=A from=2027-01-01",
        "spare account_id=B to=2020-01-01");
    town.steady("billed", "2026-06-01", "2026-07-01", Duration.ofHours(1), 10);
    town.run("2026-06");
    assertThatThrownBy(() -> removals.removeMeter("billed"))
        .hasMessageContaining("the bill of A for 2026-06");
    assertThatThrownBy(() -> removals.removeMeter("listed"))
        .hasMessageContaining("the account B lists it");
    assertThat(removals.removeMeter("SPARE")).isEqualTo(2);
    assertThatThrownBy(() -> removals.removeMeter("spare")).isInstanceOf(NotFoundException.class);
    assertThat(new Meters(town.store).scan().map(Meter::sensorId).toList())
        .containsExactly("billed", "listed");
  }
}
