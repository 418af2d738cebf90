package io.cistern.job;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.cistern.CisternException;
import io.cistern.Cursor;
import io.cistern.table.Input;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.Counters;
import org.jspecify.annotations.Nullable;

/**
 * What a job's tasks wrote to their {@link TaskOutput}s, in the order of the tasks. For a map-only
 * job over {@link NameRange}s, that is the order of the names. It lasts until the job is closed.
 */
public final class JobOutput {
  private final Counters counters;
  private final ListMultimap<String, HadoopInput> byName;

  private JobOutput(Counters counters, List<HadoopInput> files) {
    this.counters = counters;
    this.byName =
        Multimaps.index(files, file -> file.path().getName().replaceFirst("-[mr]-.*", ""));
  }

  /** Lists a job's folder, and fails unless it holds just the files and bytes that were counted. */
  static JobOutput check(Path folder, Counters counters, Configuration job) throws IOException {
    FileSystem fileSystem = folder.getFileSystem(job);
    List<HadoopInput> files = new ArrayList<>();
    if (fileSystem.exists(folder)) {
      for (FileStatus file : fileSystem.listStatus(folder, HadoopInput::isVisible)) {
        files.add(new HadoopInput(fileSystem, file.getPath(), file.getLen()));
      }
    }
    long bytes = files.stream().mapToLong(HadoopInput::size).sum();
    long countedFiles = counters.findCounter(TaskOutput.Count.PARTS).getValue();
    long countedBytes = counters.findCounter(TaskOutput.Count.PART_BYTES).getValue();
    if (files.size() != countedFiles || bytes != countedBytes) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "its tasks wrote %,d bytes in %,d files, but %s has %,d bytes in %,d. Run it again",
              countedBytes,
              countedFiles,
              folder,
              bytes,
              files.size()));
    }
    files.sort(Comparator.comparing(Input::name));
    return new JobOutput(counters, files);
  }

  public Counters counters() {
    return counters;
  }

  /** Returns each task's {@link TaskOutput#PART}. */
  public List<Input> parts() {
    return List.copyOf(byName.get(TaskOutput.PART));
  }

  /** Reads the records that were written under a name, from the start. */
  public Cursor<byte[]> records(String name) {
    return Cursor.of(byName.get(name)).flatMap(JobOutput::read);
  }

  public <T> Cursor<T> values(String name, Class<T> type) {
    return records(name).map(json -> JobJson.decode(json, type));
  }

  private static Cursor<byte[]> read(HadoopInput file) {
    DataInputStream in;
    try {
      in = new DataInputStream(file.open());
    } catch (IOException e) {
      throw unreadable(e);
    }
    return Cursor.of(
        new AbstractIterator<byte[]>() {
          private long bytesLeft = file.size();

          @Override
          protected byte @Nullable [] computeNext() {
            if (bytesLeft == 0) {
              return endOfData();
            }
            try {
              byte[] record = new byte[in.readInt()];
              in.readFully(record);
              bytesLeft -= Integer.BYTES + record.length;
              return record;
            } catch (IOException e) {
              throw unreadable(e);
            }
          }
        },
        () -> IOUtils.closeStream(in));
  }

  private static CisternException unreadable(IOException e) {
    return new CisternException("Cannot read the output of the job: " + e, e);
  }
}
