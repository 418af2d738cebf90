package io.cistern.job;

import io.cistern.Cursor;
import io.cistern.container.Store;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/** Feeds a mapper the things in a {@link NameRange}, a page at a time. */
final class PageReader<T> extends RecordReader<NullWritable, List<T>> {
  private final NameRange range;
  private final TaskStore task;
  private final Function<Store, Cursor<List<T>>> source;
  private @Nullable Cursor<List<T>> pages;
  private List<T> page = List.of();
  private long done;

  PageReader(NameRange range, TaskAttemptContext context, Function<Store, Cursor<List<T>>> source) {
    this.range = range;
    this.task = TaskStore.open(context);
    this.source = source;
  }

  /** Reads nothing yet: only a failure inside the mapper's run is reported to the submitter. */
  @Override
  public void initialize(InputSplit split, TaskAttemptContext context) {}

  @Override
  public boolean nextKeyValue() {
    if (pages == null) {
      pages = source.apply(task.store());
    }
    done += page.size();
    page = pages.hasNext() ? pages.next() : List.of();
    return !page.isEmpty();
  }

  @Override
  public NullWritable getCurrentKey() {
    return NullWritable.get();
  }

  @Override
  public List<T> getCurrentValue() {
    return page;
  }

  @Override
  public float getProgress() {
    return Math.min(1, done / (float) Math.max(1, range.getLength()));
  }

  @Override
  public void close() {
    try (task) {
      if (pages != null) {
        pages.close();
      }
    }
  }
}
