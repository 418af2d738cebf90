package io.cistern.job.analysis;

import io.cistern.Cursor;
import io.cistern.account.Account;
import io.cistern.account.Accounts;
import io.cistern.container.Store;
import io.cistern.job.NameRange;
import io.cistern.job.PageReader;
import io.cistern.job.TaskStore;
import io.cistern.usage.MeterReader;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** Gives mappers every account as it was when the job began, a page at a time. */
final class AccountPages extends InputFormat<NullWritable, List<Account>> {
  @Override
  public List<InputSplit> getSplits(JobContext job) {
    try (TaskStore task = TaskStore.open(job);
        Cursor<String> ids = new Accounts(task.store()).survey()) {
      return NameRange.cover(ids, "", "", job.getConfiguration());
    }
  }

  @Override
  public RecordReader<NullWritable, List<Account>> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    NameRange range = (NameRange) split;
    return new PageReader<>(
        range,
        context,
        store -> between(store, context, range.from(), range.to()).pages(MeterReader.PAGE));
  }

  private static Cursor<Account> between(Store store, JobContext job, String from, String to) {
    return new Accounts(store)
        .asOf(AnalysisJob.Plan.of(job).analysis().survey().asOf())
        .between(from, to);
  }
}
