package io.cistern.billing;

import io.cistern.Cursor;
import java.util.List;
import java.util.Optional;

/** A finished run, which counts whole or not at all. Close it when its bills have been read. */
public abstract class BillRun implements AutoCloseable {
  public abstract BillingPeriod period();

  /** Returns the run as it was recorded, unless it was dry or changed nothing. */
  public abstract Optional<Run> committed();

  public abstract Totals totals();

  /** Returns the largest 10,000 cases of unbilled water; none for a chosen set of accounts. */
  public abstract List<Unbilled> unbilled();

  /** Returns whether it billed a chosen set of accounts, and so did not look for unbilled water. */
  public abstract boolean isChosen();

  /** Returns the times between this period and accounts' last that no period covers. */
  public abstract List<Uncovered> uncovered();

  /**
   * Returns each account's bill as it now stands, followed by its revised neighbours. One that an
   * earlier run made has no adjustment here, since that run has listed it.
   */
  public abstract Cursor<Bill> bills();

  /** Returns the same bills for a reviewer: the exceptions first, the most urgent at the top. */
  public abstract Cursor<ReviewLine> review();

  /** Returns the bills, revisions and holds that this run made. */
  public abstract Cursor<Bill> made();

  /** Returns each bill beside its price under the request's proposal, if that has one. */
  public abstract Cursor<Comparison> comparisons();

  @Override
  public abstract void close();
}
