package io.cistern.job.billing;

import io.cistern.billing.BillRequest;
import io.cistern.billing.BillRun;
import io.cistern.billing.RunPlan;
import io.cistern.billing.Tasks;
import io.cistern.container.Store;
import io.cistern.job.StoreJob;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;

/** Bills a period with one map-only Hadoop job. */
public final class BillingJob {
  private BillingJob() {}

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
      hadoop.setNumReduceTasks(0);
      // Two attempts would write the same rows, and a source without history could tell them apart.
      hadoop.setMapSpeculativeExecution(false);
      hadoop.setOutputKeyClass(Text.class);
      hadoop.setOutputValueClass(BytesWritable.class);
      hadoop.setOutputFormatClass(SequenceFileOutputFormat.class);
      FileOutputFormat.setOutputPath(hadoop, job.scratch());
      job.run(progress);
      return ReportFiles.failingClearly(() -> new ReportFiles(job));
    } catch (RuntimeException e) {
      job.close();
      throw e;
    }
  }
}
