package io.cistern.job;

import io.cistern.Cursor;
import io.cistern.account.Account;
import io.cistern.container.Store;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * Gives mappers accounts, a page at a time. One task thus sees all the READING containers of an
 * account, each of them whole, and the join needs no shuffle.
 */
public final class AccountInputFormat extends InputFormat<NullWritable, List<Account>> {
  /** Which accounts a job reads. The job's plan implements it. */
  public interface Selection {
    /** Returns the ids in order, to be cut into ranges for tasks. */
    Cursor<String> survey(Store store);

    /** Returns the accounts from one id up to, but without, another. An empty bound is open. */
    Cursor<List<Account>> pages(Store store, String from, String to);
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    try (TaskStore task = TaskStore.open(job);
        Cursor<String> ids = selection(job).survey(task.store())) {
      return NameRange.cover(ids, "", "", job.getConfiguration());
    }
  }

  @Override
  public RecordReader<NullWritable, List<Account>> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    NameRange range = (NameRange) split;
    return new PageReader<>(
        range, context, store -> selection(context).pages(store, range.from(), range.to()));
  }

  private static Selection selection(JobContext job) {
    return JobPlan.of(job.getConfiguration(), Selection.class);
  }
}
