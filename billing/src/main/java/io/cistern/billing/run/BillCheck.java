package io.cistern.billing.run;

import io.cistern.CisternException;
import io.cistern.CorruptStoreException;
import io.cistern.Finding;
import io.cistern.UnavailableException;
import io.cistern.billing.Amounts;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Run;
import io.cistern.billing.Totals;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.billing.ledger.Bills;
import io.cistern.billing.presentation.Wording;
import io.cistern.billing.price.Price;
import io.cistern.billing.price.TariffBook;
import io.cistern.container.Store;
import io.cistern.formula.Rational;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Checks the committed bills against each other, against their runs and against their tariffs. */
public final class BillCheck {
  /** How many first bills and revisions a run made, and the sum of their adjustments. */
  private record Made(long issued, long revised, BigDecimal adjustments) {
    static final Made NOTHING = new Made(0, 0, Amounts.NO_MONEY);

    Made plus(Made more) {
      return new Made(
          issued + more.issued, revised + more.revised, adjustments.add(more.adjustments));
    }

    @Override
    public String toString() {
      return issued + " new bills and " + revised + " revisions adjusting by " + adjustments;
    }
  }

  private final TariffBook book;
  private final Consumer<Finding> findings;

  /** By the period of a bill and its as-of time, which together tell its run. */
  private final Map<Map.Entry<BillingPeriod, Instant>, Made> made = new HashMap<>();

  private long checked;

  private BillCheck(Store store, Consumer<Finding> findings) {
    this.book = new TariffBook(store);
    this.findings = findings;
  }

  /** Reports what is wrong, and returns how many bills and holds it has checked. */
  public static long check(Store store, Consumer<Finding> findings) {
    BillCheck check = new BillCheck(store, findings);
    Bills bills = new Bills(store);
    for (BillingPeriod period : bills.periods()) {
      try {
        bills.histories(period).forEach(check::history);
      } catch (CorruptStoreException e) {
        check.report(String.valueOf(e.getMessage()));
      }
    }
    bills.runs().forEach(check::run);
    return check.checked;
  }

  private void history(BillHistory history) {
    Optional<Bill> before = Optional.empty();
    for (Bill bill : history.bills()) {
      checked++;
      // When a hold is lifted and nothing has changed, the standing bill is written again.
      if (bill.isHeld() || before.equals(Optional.of(bill))) {
        continue;
      }
      String name =
          "Revision %s of %s for %s ".formatted(bill.revision(), bill.accountId(), bill.period());
      BigDecimal total = bill.total().orElseThrow();
      BigDecimal difference = total.subtract(before.flatMap(Bill::total).orElse(total));
      if (bill.revision() != before.map(Bill::revision).orElse(0) + 1) {
        report(name + "does not follow the one before it");
      } else if (bill.adjustment().compareTo(difference) != 0) {
        report(name + "adjusts by " + bill.adjustment() + ", not by " + difference);
      }
      reprice(name, bill, total);
      int first = bill.revision() == 1 ? 1 : 0;
      made.merge(
          Map.entry(bill.period(), bill.asOf()),
          new Made(first, 1 - first, bill.adjustment()),
          Made::plus);
      before = Optional.of(bill);
    }
  }

  private void reprice(String name, Bill bill, BigDecimal total) {
    try {
      Basis basis = bill.basis();
      Rational priced =
          basis.parts().stream().map(Basis.Part::liters).reduce(Rational.ZERO, Rational::add);
      if (!priced.equals(Rational.of(bill.liters()))) {
        report(
            name
                + "is for "
                + bill.liters().toPlainString()
                + " L, but prices "
                + Wording.number(priced));
      }
      BigDecimal again = Price.again(book, basis, bill.period()).total();
      if (again.compareTo(total) != 0) {
        report(name + "is for " + total + ", but prices at " + again);
      }
    } catch (UnavailableException e) {
      throw e;
    } catch (CisternException e) {
      report(name + "cannot be priced again. " + e.getMessage());
    }
  }

  private void run(Run run) {
    Totals totals = run.totals();
    Made recorded = new Made(totals.issued(), totals.revised(), totals.adjustments());
    Made stored =
        run.periods().stream()
            .map(period -> made.getOrDefault(Map.entry(period, run.asOf()), Made.NOTHING))
            .reduce(Made.NOTHING, Made::plus);
    if (!stored.equals(recorded)) {
      report("Run " + run.number() + " made " + recorded + ", but " + stored + " are stored");
    }
  }

  private void report(String problem) {
    findings.accept(new Finding(Bills.CONTAINER, problem, false));
  }
}
