package io.cistern.server.api;

import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.BillingPeriod;

/** What the server needs of Hadoop, which it does not depend on. */
@FunctionalInterface
public interface Biller {
  /** Runs the billing job. */
  BillRun bill(BillRequest request);

  /** Writes the files that the entries of a period lack, where files are kept. */
  default void publish(BillingPeriod period) {}
}
