package io.cistern.job.bulk;

import com.fasterxml.jackson.databind.SequenceWriter;
import io.cistern.CisternException;
import io.cistern.container.SeriesLoader;
import io.cistern.ingest.Destination;
import io.cistern.ingest.ImportListener;
import io.cistern.ingest.ImportResult;
import io.cistern.ingest.Rejection;
import io.cistern.ingest.readings.Importer;
import io.cistern.internal.series.SeriesTable;
import io.cistern.internal.storage.Cell;
import io.cistern.internal.storage.RowChange;
import io.cistern.internal.store.Engine;
import io.cistern.internal.text.Json;
import io.cistern.job.StoreMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Runs an ordinary import of each file, but emits its cells rather than write them. Its input is a
 * line for each file: the file's number, a space, and its {@link BulkFile}.
 */
final class ParseMapper extends StoreMapper<LongWritable, Text, BytesWritable, BytesWritable> {
  static final String LOAD = "cistern.bulk.load";
  static final String ELSEWHERE = "cistern.bulk.elsewhere";

  @Override
  protected void map(LongWritable offset, Text line, Context context)
      throws IOException, InterruptedException {
    Configuration configuration = context.getConfiguration();
    String[] parts = line.toString().split(" ", 2);
    int number = Integer.parseInt(parts[0]);
    BulkFile file = BulkFile.fromLine(parts[1], configuration.getBoolean(ELSEWHERE, false));
    Path folder = FileOutputFormat.getWorkOutputPath(context);
    FileSystem files = folder.getFileSystem(configuration);
    try (OutputStream out = files.create(FileReport.rejects(folder, number));
        SequenceWriter rejects = Json.MAPPER.writer().writeValues(out)) {
      Output output = new Output(context, rejects, number);
      SeriesLoader loader =
          store()
              .unwrap(Engine.class)
              .series()
              .bulkLoad(configuration.get(LOAD))
              .loader(number, output::emit);
      ImportResult result =
          Importer.run(
              file.open(configuration),
              file.options(),
              Destination.of(store().containers(), loader),
              output);
      new FileReport(result, output.format, output.samples).write(files, folder, number);
    }
  }

  /** Takes what the import of one file produces, from all its threads. */
  private final class Output implements ImportListener {
    private final Context context;
    private final SequenceWriter rejects;
    private final long bytesPerSample;
    private final List<String> samples = new ArrayList<>();
    private long bytesToSample;
    private String format = "";

    Output(Context context, SequenceWriter rejects, int number) {
      this.context = context;
      this.rejects = rejects;
      this.bytesPerSample = Regions.bytesPerSample(store().settings());
      // A random start gives files that are smaller than one sample their fair chance.
      this.bytesToSample = new SplittableRandom(number).nextLong(bytesPerSample);
    }

    synchronized void emit(List<RowChange> changes) {
      for (RowChange change : changes) {
        for (Cell cell : change.puts()) {
          write(CellKeys.of(change.key(), cell.qualifier()), new BytesWritable(cell.value()));
          for (bytesToSample -= cell.value().length;
              bytesToSample < 0;
              bytesToSample += bytesPerSample) {
            samples.add(SeriesTable.containerOf(change.key()));
          }
        }
      }
    }

    private void write(BytesWritable key, BytesWritable segment) {
      try {
        context.write(key, segment);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CisternException("Cannot finish the bulk load: it was interrupted", e);
      }
    }

    @Override
    public void rejected(Rejection rejection) {
      try {
        rejects.write(rejection);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void progress(double share) {
      context.progress();
    }

    @Override
    public void accepted(String sha256, String found) {
      format = found;
    }
  }
}
