package io.cistern.billing;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;

/**
 * What the runs have said of one account and period.
 *
 * @param bills the committed bills and holds, oldest first
 * @param strays the tokens of rows whose runs have not committed
 */
record History(BillingPeriod period, String accountId, List<Bill> bills, List<String> strays) {
  static Optional<History> of(BillingPeriod period, List<History> histories) {
    return histories.stream().filter(history -> history.period.equals(period)).findAny();
  }

  Optional<Bill> latest() {
    return bills.isEmpty() ? Optional.empty() : Optional.of(bills.get(bills.size() - 1));
  }

  /** Returns the bill that the customer has, which a later hold does not take back. */
  Optional<Bill> issued() {
    for (Bill bill : Lists.reverse(bills)) {
      if (!bill.isHeld()) {
        return Optional.of(bill);
      }
    }
    return Optional.empty();
  }
}
