package io.cistern.job.analysis;

import io.cistern.analysis.Analysis;
import io.cistern.analysis.Problems;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.container.Column;
import io.cistern.container.Schema;
import io.cistern.container.Sensors;
import io.cistern.container.Store;
import io.cistern.export.ExportParts;
import io.cistern.internal.text.Json;
import io.cistern.job.StoreJob;
import io.cistern.output.Format;
import io.cistern.output.RecordWriter;
import io.cistern.table.Input;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.jspecify.annotations.Nullable;

/**
 * Runs an {@link Analysis} as a Hadoop job. A task sees whole sensors or whole accounts, so only a
 * report per class needs a reducer. Tasks write the final format, and the files are joined in
 * order.
 */
public final class AnalysisJob implements AutoCloseable {
  private static final String PLAN = "cistern.analysis.plan";

  /** What the tasks are told. */
  record Plan(Analysis analysis, Format format) {
    static Plan of(JobContext job) {
      try {
        // The raw value, since a column's name may hold what Hadoop would take for a variable.
        return Json.MAPPER
            .readerFor(Plan.class)
            .without(
                com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .readValue(job.getConfiguration().getRaw(PLAN));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private final StoreJob job;
  private final Plan plan;

  /** Prepares a job whose tasks write the format, which must be one that can be joined. */
  public AnalysisJob(Store store, Analysis analysis, Format format) {
    this.job = StoreJob.create(store, analysis.kind() == Analysis.Kind.LEAKS ? "leaks" : "usage");
    this.plan = new Plan(analysis, format);
  }

  /** Runs the job, and returns what it could not fully use. */
  public Problems run(DoubleConsumer progress) throws IOException {
    Job hadoop = job.hadoop();
    job.configuration().set(PLAN, Json.MAPPER.writeValueAsString(plan));
    if (plan.analysis.readsAccounts()) {
      hadoop.setInputFormatClass(AccountPages.class);
      hadoop.setMapperClass(AccountMapper.class);
    } else {
      job.readContainers(Sensors.PREFIX);
      hadoop.setMapperClass(SensorMapper.class);
    }
    // Mappers have added up their shares, so one reducer is enough, and it keeps the order.
    hadoop.setNumReduceTasks(plan.analysis.kind() == Analysis.Kind.CLASS ? 1 : 0);
    hadoop.setReducerClass(ClassReducer.class);
    hadoop.setMapOutputKeyClass(Text.class);
    hadoop.setMapOutputValueClass(Text.class);
    job.writeParts(job.scratch());
    job.run(progress);
    return TaskFiles.readProblems(files(TaskFiles.PROBLEMS));
  }

  /** Writes the report as one file in the tasks' format. */
  public void copyTo(OutputStream out) throws IOException {
    ExportParts.join(plan.format, files(TaskFiles.PART), out);
  }

  /** Passes on the rows of a job that wrote Avro. */
  public void copyTo(RecordWriter out) throws IOException {
    Schema schema = plan.analysis.schema();
    for (Input part : files(TaskFiles.PART)) {
      try (DataFileStream<GenericRecord> rows =
          new DataFileStream<>(part.open(), new GenericDatumReader<>())) {
        rows.forEach(row -> out.write(valuesOf(schema, row)));
      }
    }
  }

  @Override
  public void close() {
    job.close();
  }

  private List<Input> files(String prefix) {
    return job.parts().stream()
        .filter(file -> new Path(file.name()).getName().startsWith(prefix))
        .toList();
  }

  private static List<@Nullable Object> valuesOf(Schema schema, GenericRecord row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Column column : schema.columns()) {
      Object value = row.get(values.size());
      if (value instanceof Long nanos && column.type() == ColumnType.TIMESTAMP) {
        value = Nanos.toInstant(nanos);
      }
      values.add(value instanceof CharSequence text ? text.toString() : value);
    }
    return values;
  }
}
