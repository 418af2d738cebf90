package io.cistern.cli.billing;

import io.cistern.NotFoundException;
import io.cistern.billing.Bill;
import io.cistern.billing.ledger.Bills;
import io.cistern.cli.frame.PeriodOptions;
import org.jspecify.annotations.Nullable;

/** Finds the one bill of an account that a command is about. */
final class BillChoice {
  private BillChoice() {}

  /**
   * Returns the account's bill in the last of the periods that has one.
   *
   * @param revision which of the period's issued bills, or null for the latest word on it
   */
  static Bill find(Bills bills, String accountId, PeriodOptions dates, @Nullable Integer revision) {
    Bill latest =
        bills
            .last(accountId, dates.among(bills.periods()))
            .orElseThrow(
                () ->
                    new NotFoundException(
                        "Cannot find a bill of the account "
                            + accountId
                            + (dates.isGiven() ? " in that period" : "")));
    if (revision == null) {
      return latest;
    }
    return bills.revisions(accountId, latest.period()).stream()
        .filter(
            bill ->
                !bill.isHeld()
                    && bill.status() != Bill.Status.CANCELLED
                    && bill.revision() == revision)
        // After a cancellation, revisions count from 1 again.
        .reduce((earlier, later) -> later)
        .orElseThrow(
            () ->
                new NotFoundException(
                    "Cannot find revision %s of the bill of %s for %s: the last is %s"
                        .formatted(revision, accountId, latest.period(), latest.revision())));
  }
}
