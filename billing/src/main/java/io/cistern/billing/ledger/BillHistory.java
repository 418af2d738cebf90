package io.cistern.billing.ledger;

import com.google.common.collect.Lists;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import java.util.List;
import java.util.Optional;

/**
 * What the runs have said of one account and period.
 *
 * @param bills the committed bills and holds, oldest first
 * @param strays the tokens of rows whose runs have not committed
 */
public record BillHistory(
    BillingPeriod period, String accountId, List<Bill> bills, List<String> strays) {
  public static Optional<BillHistory> of(BillingPeriod period, List<BillHistory> histories) {
    return histories.stream().filter(history -> history.period.equals(period)).findAny();
  }

  public Optional<Bill> latest() {
    return bills.isEmpty() ? Optional.empty() : Optional.of(bills.get(bills.size() - 1));
  }

  /** Returns the bill that the customer has, which a later hold does not take back. */
  public Optional<Bill> issued() {
    for (Bill bill : Lists.reverse(bills)) {
      if (!bill.isHeld()) {
        return Optional.of(bill);
      }
    }
    return Optional.empty();
  }
}
