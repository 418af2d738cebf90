package io.cistern.job.billing;

import io.cistern.Cursor;
import io.cistern.account.Account;
import io.cistern.billing.RunPlan;
import io.cistern.job.NameRange;
import io.cistern.job.PageReader;
import io.cistern.job.TaskStore;
import java.util.Base64;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Gives mappers the accounts of a run, a page at a time. One task thus sees all the READING
 * containers of an account, each of them whole, and the join needs no shuffle.
 */
public final class AccountInputFormat extends InputFormat<NullWritable, List<Account>> {
  private static final String PLAN = "cistern.bill.plan";

  static void setPlan(Configuration job, RunPlan plan) {
    job.set(PLAN, Base64.getEncoder().encodeToString(plan.toBytes()));
  }

  static RunPlan plan(JobContext job) {
    return RunPlan.fromBytes(Base64.getDecoder().decode(job.getConfiguration().getRaw(PLAN)));
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    try (TaskStore task = TaskStore.open(job);
        Cursor<String> ids = plan(job).survey(task.store())) {
      return NameRange.cover(ids, "", "", job.getConfiguration());
    }
  }

  @Override
  public RecordReader<NullWritable, List<Account>> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    NameRange range = (NameRange) split;
    return new PageReader<>(
        range, context, store -> plan(context).pages(store, range.from(), range.to()));
  }
}
