package io.cistern.job.transfer;

import io.cistern.TimeRange;
import io.cistern.catalog.AvroSchemas;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.export.ExportFormat;
import io.cistern.export.SeriesExport;
import io.cistern.job.StoreJob;
import io.cistern.job.StoreMapper;
import io.cistern.output.RecordWriter;
import io.cistern.query.term.Context;
import io.cistern.text.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.jspecify.annotations.Nullable;

/**
 * Exports time series as a map-only job. Each task writes one whole file of the chosen format, and
 * Hadoop's output committer keeps only those of attempts that succeeded.
 */
public final class ExportJob {
  private static final String PLAN = "cistern.export.plan";

  /** What the tasks are told. The schema is in Avro's JSON. */
  record Plan(
      List<String> patterns,
      Instant from,
      Instant to,
      Instant asOf,
      String schema,
      ExportFormat format) {}

  private enum Count {
    ROWS
  }

  private ExportJob() {}

  /**
   * Writes a file for each task into a folder that does not exist yet. Returns the number of rows.
   */
  public static long toFolder(
      Store store, SeriesExport export, ExportFormat format, Path folder, DoubleConsumer progress)
      throws IOException {
    try (StoreJob job = StoreJob.create(store, "export")) {
      if (job.isLocal() || !"file".equals(folder.toUri().getScheme())) {
        return run(job, export, format, folder, progress);
      }
      // Tasks on other machines cannot write to this one's disk.
      long rows = run(job, export, format, job.scratch(), progress);
      job.scratch()
          .getFileSystem(job.configuration())
          .copyToLocalFile(false, job.scratch(), folder, true);
      return rows;
    }
  }

  /** Writes one file, joined from those of the tasks. Returns the number of rows. */
  public static long toStream(
      Store store,
      SeriesExport export,
      ExportFormat format,
      OutputStream out,
      DoubleConsumer progress)
      throws IOException {
    try (StoreJob job = StoreJob.create(store, "export")) {
      long rows = run(job, export, format, job.scratch(), progress);
      format.join(HadoopInput.list(job.scratch().toString(), job.configuration()), out);
      return rows;
    }
  }

  private static long run(
      StoreJob job, SeriesExport export, ExportFormat format, Path folder, DoubleConsumer progress)
      throws IOException {
    SeriesExport.Selection chosen = export.selection();
    String schema = AvroSchemas.toAvro(export.schema()).toString();
    Plan plan =
        new Plan(
            chosen.patterns(),
            chosen.range().from(),
            chosen.range().to(),
            chosen.asOf(),
            schema,
            format);
    job.configuration().set(PLAN, Json.MAPPER.writeValueAsString(plan));
    job.readContainers(chosen.prefix());
    job.hadoop().setMapperClass(PartMapper.class);
    job.hadoop().setNumReduceTasks(0);
    // The mapper writes its own file, so this only supplies the committer.
    LazyOutputFormat.setOutputFormatClass(job.hadoop(), TextOutputFormat.class);
    FileOutputFormat.setOutputPath(job.hadoop(), folder);
    return job.run(progress).findCounter(Count.ROWS).getValue();
  }

  /** Writes the readings of one split's containers to a file. */
  static final class PartMapper
      extends StoreMapper<NullWritable, List<ContainerInfo>, NullWritable, NullWritable> {
    private @Nullable Part part;

    private record Part(
        SeriesExport.Selection selection, Schema schema, OutputStream file, RecordWriter rows) {}

    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      Configuration configuration = context.getConfiguration();
      // The raw value, since a name may hold what Hadoop would take for a variable.
      Plan plan = Json.MAPPER.readValue(configuration.getRaw(PLAN), Plan.class);
      Schema schema =
          AvroSchemas.fromAvro(new org.apache.avro.Schema.Parser().parse(plan.schema()))
              .orElseThrow();
      Path path =
          FileOutputFormat.getPathForWorkFile(context, "part", "." + plan.format().extension());
      OutputStream file = path.getFileSystem(configuration).create(path, false);
      SeriesExport.Selection selection =
          new SeriesExport.Selection(
              plan.patterns(), new TimeRange(plan.from(), plan.to()), plan.asOf());
      part = new Part(selection, schema, file, plan.format().open(schema, file));
    }

    @Override
    protected void map(NullWritable key, List<ContainerInfo> batch, Context context) {
      Part open = Objects.requireNonNull(part);
      long rows =
          SeriesExport.write(
              store(), open.selection(), open.schema(), batch, open.rows(), context::progress);
      context.getCounter(Count.ROWS).increment(rows);
    }

    @Override
    protected void cleanup(Context context) throws IOException {
      if (part != null) {
        try (OutputStream file = part.file()) {
          part.rows().close();
        }
      }
    }
  }
}
