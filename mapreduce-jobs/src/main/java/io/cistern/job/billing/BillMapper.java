package io.cistern.job.billing;

import io.cistern.account.Account;
import io.cistern.billing.run.BillTask;
import io.cistern.job.JobPlan;
import io.cistern.job.StoreMapper;
import io.cistern.job.TaskOutput;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.jspecify.annotations.Nullable;

/** Reads, validates and prices pages of accounts, and writes a report for each page. */
final class BillMapper
    extends StoreMapper<NullWritable, List<Account>, NullWritable, NullWritable> {
  private @Nullable BillTask task;

  @Override
  protected void map(NullWritable key, List<Account> accounts, Context context) {
    if (task == null) {
      task =
          new BillTask(
              store(), JobPlan.of(context.getConfiguration(), BillingJob.Plan.class).run());
    }
    output().write(TaskOutput.PART, task.bill(accounts));
    context.getCounter("Cistern", "Accounts").increment(accounts.size());
  }

  @Override
  protected void cleanup(Context context) {
    if (task != null) {
      task.close();
    }
  }
}
