package io.cistern.billing.run;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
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
import io.cistern.billing.ledger.Posting;
import io.cistern.billing.presentation.Wording;
import io.cistern.billing.price.Price;
import io.cistern.billing.price.TariffBook;
import io.cistern.container.Store;
import io.cistern.formula.Rational;
import io.cistern.usage.MeterSpan;
import java.math.BigDecimal;
import java.time.Duration;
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

  private record Charged(String bill, MeterSpan span) {}

  private final TariffBook book;
  private final Consumer<Finding> findings;

  /** By the number of the entry. */
  private final Map<Long, Made> made = new HashMap<>();

  /**
   * The water that standing bills charge for, by sensor, in the periods that later ones may
   * overlap.
   */
  private final ListMultimap<String, Charged> charged = ArrayListMultimap.create();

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
      Instant earliest = period.range().from().minus(Duration.ofDays(2));
      check.charged.values().removeIf(water -> water.span.span().to().isBefore(earliest));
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
    checked += history.bills().size();
    Optional<Bill> before = Optional.empty();
    for (Bill bill : history.revisions()) {
      String name =
          "Revision %s of %s for %s ".formatted(bill.revision(), bill.accountId(), bill.period());
      BigDecimal total = bill.total().orElseThrow();
      BigDecimal difference = total.subtract(before.flatMap(Bill::total).orElse(total));
      if (bill.revision() != before.map(Bill::revision).orElse(0) + 1) {
        report(name + "does not follow the one before it");
      } else if (bill.adjustment().compareTo(difference) != 0) {
        report(name + "adjusts by " + bill.adjustment() + ", not by " + difference);
      }
      boolean cancelled = bill.status() == Bill.Status.CANCELLED;
      if (!cancelled) {
        reprice(name, bill, total);
      }
      int first = bill.revision() == 1 ? 1 : 0;
      made.merge(bill.run(), new Made(first, 1 - first, bill.adjustment()), Made::plus);
      before = cancelled ? Optional.empty() : Optional.of(bill);
    }
    BigDecimal owed = history.issued().flatMap(Bill::total).orElse(Amounts.NO_MONEY);
    BigDecimal posted =
        Posting.of(history, run -> true).stream()
            .map(Posting::amount)
            .reduce(Amounts.NO_MONEY, BigDecimal::add);
    if (posted.compareTo(owed) != 0) {
      report(
          "The postings of %s for %s add up to %s, but %s is owed"
              .formatted(history.accountId(), history.period(), posted, owed));
    }
    history.issued().ifPresent(this::water);
  }

  private void water(Bill bill) {
    String name = bill.accountId() + " for " + bill.period();
    for (Basis.Use use : bill.basis().uses()) {
      MeterSpan span = use.source();
      for (Charged other : charged.get(span.sensorKey())) {
        if (other.span.meets(span) && other.span.readsLike(span)) {
          report(
              "The bills of %s and of %s charge for the same water, of the sensor %s"
                  .formatted(other.bill, name, span.meter().sensorId()));
        }
      }
      charged.put(span.sensorKey(), new Charged(name, span));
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
      Price price = Price.again(book, basis, bill.period());
      BigDecimal again = price.total().add(basis.extraAmount());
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
    Made stored = made.getOrDefault(run.number(), Made.NOTHING);
    if (!stored.equals(recorded)) {
      report("Run " + run.number() + " made " + recorded + ", but " + stored + " are stored");
    }
  }

  private void report(String problem) {
    findings.accept(new Finding(Bills.CONTAINER, problem, false));
  }
}
