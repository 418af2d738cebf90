package io.cistern.job;

import com.google.common.io.Closeables;
import com.google.common.io.Closer;
import io.cistern.output.RecordWriter;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * The files of one attempt at a task, with names such as {@code part-m-00003.csv}. They lie in the
 * attempt's own folder, which Hadoop moves into the job's only if the attempt succeeds.
 *
 * <p>Hadoop reports success even when a task's files were deleted under it. So the files and their
 * bytes are counted here, and {@link JobOutput} checks the folder against the counts.
 */
public final class TaskOutput implements Closeable {
  /** The name of the files that hold a job's main result. */
  public static final String PART = "part";

  enum Count {
    PARTS,
    PART_BYTES
  }

  private final TaskAttemptContext task;
  private final Closer closer = Closer.create();
  private final Map<String, DataOutputStream> recordFiles = new HashMap<>();

  TaskOutput(TaskAttemptContext task) {
    this.task = task;
  }

  /** Starts this task's {@link #PART} as a table, which is finished when the task ends. */
  public RecordWriter table(String extension, Function<OutputStream, RecordWriter> format) {
    RecordWriter rows = format.apply(create(PART, extension));
    closer.register(rows::close);
    return rows;
  }

  /** Appends a record to this task's file of a name, for {@link JobOutput#records}. */
  public synchronized void write(String name, byte[] record) {
    DataOutputStream file = recordFiles.computeIfAbsent(name, first -> create(name, ""));
    try {
      file.writeInt(record.length);
      file.write(record);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Appends a value as JSON, for {@link JobOutput#values}. */
  public void writeValue(String name, Record value) {
    write(name, JobJson.encode(value));
  }

  /** Closes a file of records before the task ends, so that a task with many keeps few open. */
  public synchronized void finish(String name) throws IOException {
    Closeables.close(recordFiles.remove(name), /* swallowIOException= */ false);
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  private FSDataOutputStream create(String name, String extension) {
    try {
      Path folder = new Format<>().getDefaultWorkFile(task, "").getParent();
      Path path = new Path(folder, FileOutputFormat.getUniqueFile(task, name, extension));
      OutputStream file = path.getFileSystem(task.getConfiguration()).create(path, false);
      task.getCounter(Count.PARTS).increment(1);
      return closer.register(
          new FSDataOutputStream(file, null) {
            private boolean counted;

            @Override
            public void close() throws IOException {
              if (!counted) {
                counted = true;
                super.close();
                task.getCounter(Count.PART_BYTES).increment(getPos());
              }
            }
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes the pairs that a task emits as its {@link #PART}, for another job to read. */
  static final class Format<K, V> extends FileOutputFormat<K, V> {
    @Override
    public org.apache.hadoop.mapreduce.RecordWriter<K, V> getRecordWriter(TaskAttemptContext task)
        throws IOException {
      TaskOutput output = new TaskOutput(task);
      SequenceFile.Writer pairs =
          output.closer.register(
              SequenceFile.createWriter(
                  task.getConfiguration(),
                  SequenceFile.Writer.stream(output.create(PART, "")),
                  SequenceFile.Writer.keyClass(task.getOutputKeyClass()),
                  SequenceFile.Writer.valueClass(task.getOutputValueClass()),
                  SequenceFile.Writer.compression(SequenceFile.CompressionType.NONE)));
      return new org.apache.hadoop.mapreduce.RecordWriter<>() {
        @Override
        public void write(K key, V value) throws IOException {
          pairs.append(key, value);
        }

        @Override
        public void close(TaskAttemptContext context) throws IOException {
          output.close();
        }
      };
    }
  }
}
