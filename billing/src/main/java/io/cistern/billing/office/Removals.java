package io.cistern.billing.office;

import io.cistern.CisternException;
import io.cistern.NotFoundException;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.account.LinkIndex;
import io.cistern.account.Meters;
import io.cistern.billing.Bill;
import io.cistern.billing.ledger.Bills;
import io.cistern.container.Sensors;
import io.cistern.container.Store;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Removes accounts and meters, unless that would make a bill wrong. Their history stays, and so do
 * their bills and readings. A refusal is a {@link CisternException}, and changes nothing.
 */
public final class Removals {
  private final Store store;

  public Removals(Store store) {
    this.store = store;
  }

  /** Removes an account, which later runs then pass over. */
  public void removeAccount(String id) {
    if (new Accounts(store).get(id).isEmpty()) {
      throw new NotFoundException("Cannot find the account " + id);
    }
    for (Bill bill : new Bills(store).ofAccount(id)) {
      if (bill.isHeld()) {
        throw new CisternException(
            "Cannot remove the account %s: it is held for %s, and no run would come back to that. Release or cancel the hold first"
                .formatted(id, bill.period()));
      }
    }
    store.collection(Accounts.CONTAINER).remove(id);
  }

  /** Removes a sensor's meter settings and links, and returns how many rows that were. */
  public int removeMeter(String sensorId) {
    Meters meters = new Meters(store);
    if (meters.ofSensors(List.of(sensorId)).isEmpty()) {
      throw new NotFoundException("Cannot find a meter for the sensor " + sensorId);
    }
    String key = Sensors.key(sensorId);
    String refusal = "Cannot remove the meter " + sensorId + ": ";
    Set<String> ids = new TreeSet<>(new LinkIndex(store).accountsOf(Set.of(key)).values());
    Bills ledger = new Bills(store);
    for (String id : ids) {
      for (Bill latest : ledger.ofAccount(id)) {
        if (ledger.standing(latest).stream()
            .flatMap(bill -> bill.basis().uses().stream())
            .anyMatch(use -> use.source().sensorKey().equals(key))) {
          throw new CisternException(
              refusal
                  + "the bill of %s for %s rests on it, and a rebill would change without it. End its link with a date in to, or cancel that bill"
                      .formatted(id, latest.period()));
        }
      }
    }
    for (Account account : new Accounts(store).getAll(ids)) {
      if (account.sensorsEver().stream().map(Sensors::key).anyMatch(key::equals)) {
        throw new CisternException(
            refusal
                + "the account %s lists it, and would be billed as if it read litres per interval. Take it out of that account's sensor_ids first"
                    .formatted(account.id()));
      }
    }
    return meters.remove(sensorId);
  }
}
