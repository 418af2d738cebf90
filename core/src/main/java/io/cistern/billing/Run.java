package io.cistern.billing;

import java.time.Instant;
import java.util.List;

/**
 * A committed run. One that would change nothing is not recorded.
 *
 * @param number counts the store's runs from 1, in the order of their commits
 * @param token what marks its rows in BILLS
 * @param periods its own period, and the adjoining ones that it revised
 * @param asOf the last arrival time that it saw
 * @param chosen whether it billed a chosen set of accounts, and so did not look for unbilled water
 * @param unbilled the largest {@link #MAX_UNBILLED} cases
 */
public record Run(
    long number,
    String token,
    BillingPeriod period,
    List<BillingPeriod> periods,
    Instant asOf,
    boolean chosen,
    Totals totals,
    List<Unbilled> unbilled) {
  public static final int MAX_UNBILLED = 100;
}
