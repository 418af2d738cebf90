package io.cistern.job.billing;

import com.google.common.collect.AbstractIterator;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.billing.Tasks;
import io.cistern.job.StoreJob;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** The output of a finished job's mappers. Closing it closes the job, which deletes the files. */
final class ReportFiles implements Tasks.Reports {
  private final StoreJob job;
  private final List<Path> files;

  ReportFiles(StoreJob job) throws IOException {
    this.job = job;
    // Hadoop numbers tasks by the size of their splits, so the files' names are not their order.
    SortedMap<byte[], Path> byFirstAccount = new TreeMap<>(Arrays::compareUnsigned);
    for (FileStatus file :
        job.scratch()
            .getFileSystem(job.configuration())
            .listStatus(job.scratch(), path -> path.getName().startsWith("part-"))) {
      try (SequenceFile.Reader reader = open(file.getPath())) {
        Text first = new Text();
        if (reader.next(first)) {
          byFirstAccount.put(first.copyBytes(), file.getPath());
        }
      }
    }
    this.files = List.copyOf(byFirstAccount.values());
  }

  @Override
  public Cursor<byte[]> open() {
    return Cursor.of(files).flatMap(file -> failingClearly(() -> read(open(file))));
  }

  @Override
  public void close() {
    job.close();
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

  interface Step<T> {
    T take() throws IOException;
  }

  static <T> T failingClearly(Step<T> step) {
    try {
      return step.take();
    } catch (IOException e) {
      throw new CisternException("Cannot read the output of the billing job: " + e.getMessage(), e);
    }
  }
}
