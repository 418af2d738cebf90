package io.cistern.billing;

import java.time.Duration;

/** One side of a period in time. */
enum Side {
  EARLIER,
  LATER;

  Side opposite() {
    return this == EARLIER ? LATER : EARLIER;
  }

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
