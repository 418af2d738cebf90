package io.cistern.billing.calculation;

import io.cistern.billing.BillingPeriod;
import java.time.Duration;

/** One side of a period in time. */
public enum Side {
  EARLIER,
  LATER;

  /** Returns how far on this side of a period another begins; negative if it is not there. */
  Duration distance(BillingPeriod period, BillingPeriod other) {
    return this == EARLIER
        ? Duration.between(other.range().to(), period.range().from())
        : Duration.between(period.range().to(), other.range().from());
  }

  boolean adjoins(BillingPeriod period, BillingPeriod other) {
    return distance(period, other).isZero();
  }
}
