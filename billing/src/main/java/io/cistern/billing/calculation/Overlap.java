package io.cistern.billing.calculation;

import com.google.common.collect.Lists;
import io.cistern.billing.Basis;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.ledger.BillHistory;
import io.cistern.billing.price.DaysServed;
import io.cistern.usage.Hold;
import io.cistern.usage.MeterSpan;
import java.util.List;
import java.util.Optional;

/**
 * A bill that an account has for some of a calculation's days, under another period.
 *
 * @param isFinalBill whether that bill covers all of the calculation's service, which ended with it
 */
public record Overlap(BillingPeriod billed, boolean isFinalBill) {
  public static Optional<Overlap> find(Calculation calculation, List<BillHistory> histories) {
    for (BillHistory other : histories) {
      if (other.period().equals(calculation.period()) || other.issued().isEmpty()) {
        continue;
      }
      Basis basis = other.issued().get().basis();
      List<MeterSpan> billed = Lists.transform(basis.uses(), Basis.Use::source);
      if (calculation.service().meets(DaysServed.of(basis, other.period()))) {
        boolean ended =
            !calculation.service().isUnmetered()
                && calculation.spans().stream()
                    .allMatch(
                        span ->
                            span.endsLink()
                                && billed.stream().anyMatch(old -> Calculation.covers(old, span)));
        return Optional.of(new Overlap(other.period(), ended));
      }
    }
    return Optional.empty();
  }

  public Hold hold() {
    return Hold.of(
        Hold.Code.PERIOD_OVERLAP,
        "The period overlaps %s to %s in %s, which has been billed. That bill stands, and nothing is"
            + " stored for this period. Bill that one again, or one that adjoins it",
        billed.from(),
        billed.to(),
        billed.zone());
  }
}
