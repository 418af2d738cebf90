package io.cistern.billing.price;

import io.cistern.billing.BillingPeriod;
import io.cistern.formula.Rational;
import java.util.Optional;

/** What accounts were billed for in an earlier winter. */
@FunctionalInterface
public interface WinterUse {
  /**
   * Returns the daily litres of an account's main meters, unless its bills leave out some days.
   *
   * @throws CisternException if it is held for some of them
   */
  Optional<Rational> litersPerDay(String accountId, BillingPeriod winter);
}
