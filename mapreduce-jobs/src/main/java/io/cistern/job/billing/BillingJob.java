package io.cistern.job.billing;

import io.cistern.Cursor;
import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.RunPlan;
import io.cistern.billing.Tasks;
import io.cistern.container.Store;
import io.cistern.job.MapperOutput;
import io.cistern.job.StoreJob;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.mapreduce.Job;

/** Bills a period with one map-only Hadoop job. */
public final class BillingJob {
  private BillingJob() {}

  /** Closing the job deletes its output. */
  private record Reports(StoreJob job, MapperOutput output) implements Tasks.Reports {
    @Override
    public Cursor<byte[]> open() {
      return output.open();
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
    return BillRun.execute(store, request, plan -> runTasks(store, plan, progress));
  }

  private static Tasks.Reports runTasks(Store store, RunPlan plan, DoubleConsumer progress) {
    StoreJob job = StoreJob.create(store, "bill " + plan.request().period());
    try {
      Job hadoop = job.hadoop();
      AccountInputFormat.setPlan(job.configuration(), plan);
      hadoop.setInputFormatClass(AccountInputFormat.class);
      hadoop.setMapperClass(BillMapper.class);
      // A second attempt would only leave rows to sweep up.
      hadoop.setMapSpeculativeExecution(false);
      return new Reports(job, MapperOutput.of(job, progress));
    } catch (RuntimeException e) {
      job.close();
      throw e;
    }
  }
}
