package io.cistern.job;

import com.google.common.collect.AbstractIterator;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.table.Input;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.jspecify.annotations.Nullable;

/**
 * What the mappers of a map-only job tell its submitter: {@link BytesWritable} values under rising
 * {@link Text} keys. Only each task's successful attempt counts. It lasts until the job is closed.
 */
public final class MapperOutput {
  private final StoreJob job;
  private final Counters counters;
  private final List<Path> files;

  /** Runs a job whose input and mapper are set. */
  public static MapperOutput of(StoreJob job, DoubleConsumer progress) {
    Job hadoop = job.hadoop();
    hadoop.setNumReduceTasks(0);
    hadoop.setOutputKeyClass(Text.class);
    hadoop.setOutputValueClass(BytesWritable.class);
    job.writeParts(job.scratch());
    Counters counters = job.run(progress);
    return failingClearly(() -> new MapperOutput(job, counters));
  }

  private MapperOutput(StoreJob job, Counters counters) throws IOException {
    this.counters = counters;
    this.job = job;
    // Hadoop numbers tasks by the size of their splits, so the files' names are not their order.
    SortedMap<byte[], Path> byFirstKey = new TreeMap<>(Arrays::compareUnsigned);
    for (Input part : job.parts()) {
      Path file = new Path(part.name());
      try (SequenceFile.Reader reader = open(file)) {
        Text first = new Text();
        if (reader.next(first)) {
          byFirstKey.put(first.copyBytes(), file);
        }
      }
    }
    this.files = List.copyOf(byFirstKey.values());
  }

  /** Reads the values from the start, in the order of their keys. */
  public Cursor<byte[]> open() {
    return Cursor.of(files).flatMap(file -> failingClearly(() -> read(open(file))));
  }

  public Counters counters() {
    return counters;
  }

  private SequenceFile.Reader open(Path file) throws IOException {
    return new SequenceFile.Reader(job.configuration(), SequenceFile.Reader.file(file));
  }

  private static Cursor<byte[]> read(SequenceFile.Reader reader) {
    BytesWritable report = new BytesWritable();
    return Cursor.of(
        new AbstractIterator<byte[]>() {
          @Override
          protected byte @Nullable [] computeNext() {
            return failingClearly(() -> reader.next(new Text(), report))
                ? report.copyBytes()
                : endOfData();
          }
        },
        () -> IOUtils.closeStream(reader));
  }

  private interface Step<T> {
    T take() throws IOException;
  }

  private static <T> T failingClearly(Step<T> step) {
    try {
      return step.take();
    } catch (IOException e) {
      throw new CisternException("Cannot read the output of the job: " + e.getMessage(), e);
    }
  }
}
