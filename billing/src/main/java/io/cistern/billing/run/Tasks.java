package io.cistern.billing.run;

import io.cistern.Cursor;
import io.cistern.billing.calculation.RunPlan;

/** Runs the {@link BillTask}s of a plan: in a MapReduce job, or wherever else. */
public interface Tasks {
  /** What the tasks returned, kept until it is closed. */
  interface Reports extends AutoCloseable {
    /** Reads the reports from the start, in the order of their accounts. */
    Cursor<byte[]> open();

    @Override
    void close();
  }

  /** Reads {@link RunPlan#survey}, and then bills every page of ranges that cover it. */
  Reports run(RunPlan plan);
}
