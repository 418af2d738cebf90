package io.cistern.job.billing;

import io.cistern.account.Account;
import io.cistern.billing.BillTask;
import io.cistern.job.StoreMapper;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Reads, validates and prices a page of accounts, and emits its report under its first id. */
public final class BillMapper
    extends StoreMapper<NullWritable, List<Account>, Text, BytesWritable> {
  private @Nullable BillTask task;

  @Override
  protected void map(NullWritable key, List<Account> accounts, Context context)
      throws IOException, InterruptedException {
    if (task == null) {
      task = new BillTask(store(), AccountInputFormat.plan(context));
    }
    context.write(new Text(accounts.get(0).id()), new BytesWritable(task.bill(accounts)));
    context.getCounter("Cistern", "Accounts").increment(accounts.size());
  }

  @Override
  protected void cleanup(Context context) {
    if (task != null) {
      task.close();
    }
  }
}
