package io.cistern.job;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import io.cistern.Cursor;
import io.cistern.container.ContainerInfo;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * Gives mappers containers, a batch at a time, so that one skip-scan reads a whole batch.
 *
 * <p>Splits follow the catalog and not the regions: one task sees all of a container even when a
 * region ends inside it, and a table of one region still keeps every core busy.
 */
public final class ContainerInputFormat extends InputFormat<NullWritable, List<ContainerInfo>> {
  private static final String PREFIX = "cistern.job.container.prefix";
  private static final int BATCH = 1000;

  /** Sorts after every name, because it is no printable character. */
  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  static void read(Job job, String prefix) {
    job.setInputFormatClass(ContainerInputFormat.class);
    job.getConfiguration().set(PREFIX, prefix);
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    String prefix = job.getConfiguration().get(PREFIX, "");
    try (TaskStore task = TaskStore.open(job);
        Cursor<String> names = task.store().containers().list(prefix).map(ContainerInfo::name)) {
      return NameRange.cover(names, prefix, prefix + LAST_CHARACTER, job.getConfiguration());
    }
  }

  @Override
  public RecordReader<NullWritable, List<ContainerInfo>> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    return new Reader((NameRange) split, TaskStore.open(context));
  }

  private static final class Reader extends RecordReader<NullWritable, List<ContainerInfo>> {
    private final NameRange range;
    private final TaskStore task;
    private @Nullable Cursor<ContainerInfo> containers;
    private List<ContainerInfo> batch = List.of();
    private long done;

    Reader(NameRange range, TaskStore task) {
      this.range = range;
      this.task = task;
    }

    /** Reading starts inside the mapper's run, from where a failure reaches the submitter. */
    @Override
    public void initialize(InputSplit split, TaskAttemptContext context) {}

    @Override
    public boolean nextKeyValue() {
      if (containers == null) {
        containers = task.store().containers().list(range.from(), range.to());
      }
      done += batch.size();
      batch = ImmutableList.copyOf(Iterators.limit(containers, BATCH));
      return !batch.isEmpty();
    }

    @Override
    public NullWritable getCurrentKey() {
      return NullWritable.get();
    }

    @Override
    public List<ContainerInfo> getCurrentValue() {
      return batch;
    }

    @Override
    public float getProgress() {
      return Math.min(1, done / (float) Math.max(1, range.getLength()));
    }

    @Override
    public void close() {
      try (task) {
        if (containers != null) {
          containers.close();
        }
      }
    }
  }
}
