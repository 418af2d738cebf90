package io.cistern.job;

import io.cistern.table.Input;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * The files that a job's tasks write. Hadoop reports success even when a task's files were deleted
 * under it, so tasks count what they write, and the submitter checks the files against that.
 */
public final class Parts {
  private enum Count {
    PARTS,
    PART_BYTES
  }

  private Parts() {}

  /**
   * Creates a file such as {@code NAME-m-00003EXTENSION}, which is kept only if the task's attempt
   * succeeds. The task must close it.
   */
  public static FSDataOutputStream create(TaskAttemptContext task, String name, String extension)
      throws IOException {
    Path folder = new Pairs<>().getDefaultWorkFile(task, "").getParent();
    Path path = new Path(folder, FileOutputFormat.getUniqueFile(task, name, extension));
    OutputStream file = path.getFileSystem(task.getConfiguration()).create(path, false);
    task.getCounter(Count.PARTS).increment(1);
    return new FSDataOutputStream(file, null) {
      private boolean counted;

      @Override
      public void close() throws IOException {
        super.close();
        if (!counted) {
          counted = true;
          task.getCounter(Count.PART_BYTES).increment(getPos());
        }
      }
    };
  }

  /** Returns the parts in a folder by name, or fails unless they are all that the tasks wrote. */
  static List<Input> check(Path folder, Counters counters, Configuration job) throws IOException {
    FileSystem files = folder.getFileSystem(job);
    List<Input> parts = new ArrayList<>();
    long bytes = 0;
    for (FileStatus file : list(files, folder)) {
      parts.add(new HadoopInput(files, file.getPath(), file.getLen()));
      bytes += file.getLen();
    }
    long writtenParts = counters.findCounter(Count.PARTS).getValue();
    long writtenBytes = counters.findCounter(Count.PART_BYTES).getValue();
    if (parts.size() != writtenParts || bytes != writtenBytes) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "its tasks wrote %,d bytes in %,d files, but %s has %,d bytes in %,d. Run it again",
              writtenBytes,
              writtenParts,
              folder,
              bytes,
              parts.size()));
    }
    parts.sort(Comparator.comparing(Input::name));
    return List.copyOf(parts);
  }

  private static FileStatus[] list(FileSystem files, Path folder) throws IOException {
    try {
      return files.listStatus(folder, path -> !path.getName().matches("[._].*"));
    } catch (FileNotFoundException e) {
      return new FileStatus[0];
    }
  }

  /** Writes the keys and values that a task emits to a part that is a {@link SequenceFile}. */
  static final class Pairs<K, V> extends FileOutputFormat<K, V> {
    @Override
    public RecordWriter<K, V> getRecordWriter(TaskAttemptContext task) throws IOException {
      FSDataOutputStream file = create(task, "part", "");
      SequenceFile.Writer pairs =
          SequenceFile.createWriter(
              task.getConfiguration(),
              SequenceFile.Writer.stream(file),
              SequenceFile.Writer.keyClass(task.getOutputKeyClass()),
              SequenceFile.Writer.valueClass(task.getOutputValueClass()),
              SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE));
      return new RecordWriter<>() {
        @Override
        public void write(K key, V value) throws IOException {
          pairs.append(key, value);
        }

        @Override
        public void close(TaskAttemptContext context) throws IOException {
          try (file) {
            pairs.close();
          }
        }
      };
    }
  }
}
