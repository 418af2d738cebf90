package io.cistern.billing;

import java.math.BigDecimal;

/**
 * What a run found for its period, with the bills that it left as they were.
 *
 * @param issued how many bills it issued for the first time
 * @param revised how many revisions it made, those of adjoining periods included
 * @param billedLiters those measured and charged for
 * @param estimatedLiters those charged for beyond what was measured
 * @param amount what its accounts owe for the period, the bills that stand behind holds included
 * @param adjustments the sum of the adjustments of its revisions
 */
public record Totals(
    long billed,
    long estimated,
    long held,
    long issued,
    long revised,
    long unbilledSensors,
    BigDecimal billedLiters,
    BigDecimal estimatedLiters,
    BigDecimal heldLiters,
    BigDecimal unbilledLiters,
    BigDecimal amount,
    BigDecimal adjustments) {
  /** Those of an entry without bills. */
  public static final Totals NONE =
      new Totals(
          0,
          0,
          0,
          0,
          0,
          0,
          BigDecimal.ZERO,
          BigDecimal.ZERO,
          BigDecimal.ZERO,
          BigDecimal.ZERO,
          Amounts.NO_MONEY,
          Amounts.NO_MONEY);

  public long accounts() {
    return billed + estimated + held;
  }

  /** Returns all that the meters measured: billed, held and unbilled. */
  public BigDecimal meteredLiters() {
    return Amounts.trim(billedLiters.add(heldLiters).add(unbilledLiters));
  }
}
