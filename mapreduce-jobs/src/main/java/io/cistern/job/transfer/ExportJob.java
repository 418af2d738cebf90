package io.cistern.job.transfer;

import io.cistern.TimeRange;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.export.ExportParts;
import io.cistern.export.SeriesExport;
import io.cistern.internal.catalog.AvroSchemas;
import io.cistern.internal.text.Json;
import io.cistern.job.Parts;
import io.cistern.job.StoreJob;
import io.cistern.job.StoreMapper;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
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
      Format format) {}

  private enum Count {
    ROWS
  }

  private ExportJob() {}

  /**
   * Writes a file for each task into a folder that does not exist yet, and which appears whole or
   * not at all. Returns the number of rows.
   */
  public static long toFolder(
      Store store, SeriesExport export, Format format, Path folder, DoubleConsumer progress)
      throws IOException {
    // Hadoop and Spark skip a name that begins with an underscore.
    Path draft = new Path(folder.getParent(), "_" + UUID.randomUUID());
    try (StoreJob job = StoreJob.create(store, "export")) {
      FileSystem files = folder.getFileSystem(job.configuration());
      try {
        // Tasks on other machines cannot write to this one's disk.
        boolean direct = job.isLocal() || !"file".equals(folder.toUri().getScheme());
        long rows = run(job, export, format, direct ? draft : job.scratch(), progress);
        if (!direct) {
          FileSystem scratch = job.scratch().getFileSystem(job.configuration());
          scratch.copyToLocalFile(false, job.scratch(), draft, true);
        }
        if (files.exists(folder) || !files.rename(draft, folder)) {
          throw new IOException("something else has taken its name");
        }
        return rows;
      } finally {
        files.delete(draft, true);
      }
    }
  }

  /** Writes one file, joined from those of the tasks. Returns the number of rows. */
  public static long toStream(
      Store store, SeriesExport export, Format format, OutputStream out, DoubleConsumer progress)
      throws IOException {
    try (StoreJob job = StoreJob.create(store, "export")) {
      long rows = run(job, export, format, job.scratch(), progress);
      ExportParts.join(format, job.parts(), out);
      return rows;
    }
  }

  private static long run(
      StoreJob job, SeriesExport export, Format format, Path folder, DoubleConsumer progress)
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
    job.writeParts(folder);
    return job.run(progress).findCounter(Count.ROWS).getValue();
  }

  /** Writes the readings of one split's containers to a file. */
  static final class PartMapper
      extends StoreMapper<NullWritable, List<ContainerInfo>, NullWritable, NullWritable> {
    private @Nullable Part part;

    private record Part(
        SeriesExport.Selection selection, Schema schema, OutputStream file, RecordWriter rows) {}

    @Override
    protected void setup(Context context) throws IOException {
      Configuration configuration = context.getConfiguration();
      // The raw value, since a name may hold what Hadoop would take for a variable.
      Plan plan = Json.MAPPER.readValue(configuration.getRaw(PLAN), Plan.class);
      Schema schema =
          AvroSchemas.fromAvro(new org.apache.avro.Schema.Parser().parse(plan.schema()))
              .orElseThrow();
      OutputStream file = Parts.create(context, "part", "." + plan.format().extension());
      SeriesExport.Selection selection =
          new SeriesExport.Selection(
              plan.patterns(), new TimeRange(plan.from(), plan.to()), plan.asOf());
      part = new Part(selection, schema, file, plan.format().open(schema, file));
    }

    @Override
    protected void map(NullWritable key, List<ContainerInfo> batch, Context context) {
      Part open = Objects.requireNonNull(part);
      long rows = SeriesExport.write(store(), open.selection(), open.schema(), batch, open.rows());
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
