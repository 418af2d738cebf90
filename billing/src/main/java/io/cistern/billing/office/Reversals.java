package io.cistern.billing.office;

import com.google.common.collect.Iterables;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.NotFoundException;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Decision;
import io.cistern.billing.Run;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.billing.ledger.Bills;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The rows that take bills back. Nothing is removed: each is one more revision. */
final class Reversals {
  private Reversals() {}

  static Bill ofAccount(Bills ledger, String accountId, BillingPeriod period) {
    Bill latest =
        ledger
            .find(accountId, period)
            .orElseThrow(
                () ->
                    new NotFoundException(
                        "Cannot cancel %s for %s: it has no bill".formatted(accountId, period)));
    return ledger.standing(latest).map(Bill::cancelled).orElseGet(latest::withdrawn);
  }

  static List<Bill> ofRun(Bills ledger, Run run) {
    String refusal = "Cannot cancel run " + run.number() + ": ";
    if (run.decision().kind() == Decision.Kind.CANCEL) {
      throw new CisternException(refusal + "it is a cancellation. Bill the period again");
    }
    List<Bill> rows = new ArrayList<>();
    Cursor.of(run.periods())
        .flatMap(ledger::histories)
        .forEach(history -> undo(history, run.number()).ifPresent(rows::add));
    if (rows.isEmpty()) {
      throw new CisternException(refusal + "nothing that it made still stands");
    }
    // An earlier revision has earlier boundaries, which the bills made since may not share.
    List<Bill> restored =
        rows.stream()
            .filter(bill -> bill.isShown() && bill.status() != Bill.Status.CANCELLED)
            .toList();
    Optional<String> later =
        restored.isEmpty()
            ? Optional.empty()
            : Entries.billedSince(ledger, run, () -> Cursor.of(restored));
    if (later.isPresent()) {
      throw new CisternException(
          refusal
              + "it revised a bill, and "
              + later.get()
              + ". Cancel or adjust that account's bill by itself");
    }
    return rows;
  }

  private static Optional<Bill> undo(BillHistory history, long run) {
    List<Bill> revisions = history.revisions();
    int own = Iterables.indexOf(revisions, bill -> bill.run() == run);
    if (own < 0) {
      return history.latest().filter(hold -> hold.run() == run).map(Bill::withdrawn);
    }
    if (revisions.subList(own, revisions.size()).stream()
        .anyMatch(bill -> bill.status() == Bill.Status.CANCELLED)) {
      return Optional.empty();
    }
    Bill standing = history.issued().orElseThrow();
    return Optional.of(
        revisions.get(own).revision() == 1
            ? standing.cancelled()
            : standing.restoring(revisions.get(own - 1)));
  }
}
