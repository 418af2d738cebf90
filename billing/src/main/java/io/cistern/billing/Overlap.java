package io.cistern.billing;

import com.google.common.collect.Lists;
import io.cistern.usage.Hold;
import io.cistern.usage.MeterSpan;
import java.util.List;
import java.util.Optional;

/**
 * A bill that an account has for some of a draft's days, under another period.
 *
 * @param isFinalBill whether that bill covers all of the draft's service, which ended with it
 */
record Overlap(BillingPeriod billed, boolean isFinalBill) {
  static Optional<Overlap> find(Draft draft, List<History> histories) {
    for (History other : histories) {
      if (other.period().equals(draft.period) || other.issued().isEmpty()) {
        continue;
      }
      List<MeterSpan> billed =
          Lists.transform(other.issued().get().basis().uses(), Basis.Use::source);
      if (draft.spans.stream()
          .anyMatch(span -> billed.stream().anyMatch(old -> meetInTime(old, span)))) {
        boolean ended =
            draft.spans.stream()
                .allMatch(
                    span ->
                        span.endsLink()
                            && billed.stream().anyMatch(old -> Draft.covers(old, span)));
        return Optional.of(new Overlap(other.period(), ended));
      }
    }
    return Optional.empty();
  }

  Hold hold() {
    return Hold.of(
        Hold.Code.PERIOD_OVERLAP,
        "The period overlaps %s to %s in %s, which has been billed. That bill stands, and nothing is"
            + " stored for this period. Bill that one again, or one that adjoins it",
        billed.from(),
        billed.to(),
        billed.zone());
  }

  private static boolean meetInTime(MeterSpan one, MeterSpan other) {
    return !one.span().intersect(other.span()).isEmpty();
  }
}
