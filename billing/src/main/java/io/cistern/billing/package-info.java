/**
 * From validated usage to bills. {@link io.cistern.billing.BillRun} makes them, {@link
 * io.cistern.billing.Bills} reads them, and {@link io.cistern.billing.Explanation} accounts for
 * one.
 */
package io.cistern.billing;
