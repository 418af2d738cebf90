package io.cistern.job.billing;

import io.cistern.Cursor;
import io.cistern.account.Account;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.calculation.RunPlan;
import io.cistern.billing.run.RunAttempt;
import io.cistern.billing.run.Tasks;
import io.cistern.container.Store;
import io.cistern.job.AccountInputFormat;
import io.cistern.job.JobOutput;
import io.cistern.job.StoreJob;
import io.cistern.job.TaskOutput;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Bills a period with one map-only Hadoop job. */
public final class BillingJob {
  private BillingJob() {}

  record Plan(RunPlan run) implements AccountInputFormat.Selection {
    @Override
    public Cursor<String> survey(Store store) {
      return run.survey(store);
    }

    @Override
    public Cursor<List<Account>> pages(Store store, String from, String to) {
      return run.pages(store, from, to);
    }
  }

  /** Closing the job deletes its output. */
  private record Reports(StoreJob job, JobOutput output) implements Tasks.Reports {
    @Override
    public Cursor<byte[]> open() {
      return output.records(TaskOutput.PART);
    }

    @Override
    public void close() {
      job.close();
    }
  }

  /**
   * Runs the job and commits its bills. {@link BillFiles#publish} then writes them as Avro.
   *
   * @param progress told now and then what part is done, from 0 to 1
   */
  public static BillRun run(Store store, BillRequest request, DoubleConsumer progress) {
    return RunAttempt.execute(store, request, plan -> runTasks(store, plan, progress));
  }

  private static Tasks.Reports runTasks(Store store, RunPlan plan, DoubleConsumer progress) {
    StoreJob job = StoreJob.create(store, "bill " + plan.request().period());
    try {
      job.setPlan(new Plan(plan));
      job.hadoop().setInputFormatClass(AccountInputFormat.class);
      job.mapOnly(BillMapper.class);
      // A speculative attempt would write every bill a second time, only to have it deleted.
      job.hadoop().setMapSpeculativeExecution(false);
      return new Reports(job, job.runInto(job.scratch(), progress));
    } catch (RuntimeException e) {
      job.close();
      throw e;
    }
  }
}
