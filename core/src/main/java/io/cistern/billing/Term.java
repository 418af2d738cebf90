package io.cistern.billing;

import io.cistern.TimeRange;
import io.cistern.tariff.Tariff;
import java.time.LocalDate;

/** The days of a period for which one version of a tariff is in force. */
record Term(String tariffId, Tariff tariff, LocalDate from, LocalDate to, TimeRange range) {
  static Term of(String id, Tariff tariff, LocalDate from, LocalDate to, BillingPeriod period) {
    return new Term(
        id, tariff, from, to, new TimeRange(period.midnight(from), period.midnight(to)));
  }
}
