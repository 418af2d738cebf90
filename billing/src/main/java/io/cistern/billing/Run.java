package io.cistern.billing;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A committed run. One that would change nothing is not recorded.
 *
 * @param number counts the store's runs from 1, in the order of their commits
 * @param token tells it from every other run, also of other stores
 * @param rowTokens what marks its rows in BILLS: one for each task, which begins with its token
 * @param periods its own period, and the adjoining ones that it revised
 * @param asOf the last arrival time that it saw
 * @param chosen whether it billed a chosen set of accounts, and so did not look for unbilled water
 * @param unbilled the largest {@link #MAX_UNBILLED} cases
 */
public record Run(
    long number,
    String token,
    List<String> rowTokens,
    BillingPeriod period,
    List<BillingPeriod> periods,
    Instant asOf,
    boolean chosen,
    Totals totals,
    List<Unbilled> unbilled) {
  public static final int MAX_UNBILLED = 100;

  /** Returns the litres that no account had, unless it did not look for them. */
  public Optional<BigDecimal> unbilledLiters() {
    return chosen ? Optional.empty() : Optional.of(totals.unbilledLiters());
  }
}
