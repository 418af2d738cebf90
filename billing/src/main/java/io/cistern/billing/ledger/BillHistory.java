package io.cistern.billing.ledger;

import com.google.common.collect.Lists;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the ledger has said of one account and period.
 *
 * @param entries all that was committed, oldest first
 * @param strays the tokens of rows that belong to no entry
 */
public record BillHistory(
    BillingPeriod period, String accountId, List<Bill> entries, List<String> strays) {
  public static Optional<BillHistory> of(BillingPeriod period, List<BillHistory> histories) {
    return histories.stream().filter(history -> history.period.equals(period)).findAny();
  }

  /**
   * Returns the bills, reversals and holds, oldest first, without the holds that were withdrawn.
   */
  public List<Bill> bills() {
    List<Bill> bills = new ArrayList<>(entries.size());
    for (Bill entry : entries) {
      if (entry.isShown()) {
        bills.add(entry);
      }
      while (!entry.isShown() && !bills.isEmpty() && bills.get(bills.size() - 1).isHeld()) {
        bills.remove(bills.size() - 1);
      }
    }
    return bills;
  }

  /** Returns the last bill or hold, unless it has been cancelled. */
  public Optional<Bill> latest() {
    List<Bill> bills = bills();
    return bills.isEmpty() ? Optional.empty() : uncancelled(bills.get(bills.size() - 1));
  }

  /** Returns the bill that the customer has, which a later hold does not take back. */
  public Optional<Bill> issued() {
    return issuedIn(entries);
  }

  /** Returns the revisions and reversals, oldest first, each once. */
  public List<Bill> revisions() {
    return entries.stream().filter(bill -> bill.total().isPresent()).distinct().toList();
  }

  static Optional<Bill> issuedIn(List<Bill> entries) {
    for (Bill bill : Lists.reverse(entries)) {
      if (bill.total().isPresent()) {
        return uncancelled(bill);
      }
    }
    return Optional.empty();
  }

  private static Optional<Bill> uncancelled(Bill bill) {
    return bill.status() == Bill.Status.CANCELLED ? Optional.empty() : Optional.of(bill);
  }
}
