package io.cistern.job.analysis;

import io.cistern.analysis.Analysis;
import io.cistern.analysis.Problems;
import io.cistern.internal.text.Json;
import io.cistern.job.Parts;
import io.cistern.output.RecordWriter;
import io.cistern.table.Input;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.mapreduce.TaskInputOutputContext;

/** What one task writes: rows and problems. Hadoop keeps only those of attempts that succeed. */
final class TaskFiles {
  static final String PART = "part";
  static final String PROBLEMS = "problems";

  private record Found(long count, List<String> first) {}

  final Analysis analysis;
  final Problems problems = new Problems();

  private final TaskInputOutputContext<?, ?, ?, ?> task;
  private final OutputStream file;
  private final RecordWriter rows;

  TaskFiles(TaskInputOutputContext<?, ?, ?, ?> task) throws IOException, InterruptedException {
    AnalysisJob.Plan plan = AnalysisJob.Plan.of(task);
    this.task = task;
    this.analysis = plan.analysis();
    this.file = create(PART);
    this.rows = analysis.open(plan.format(), file);
  }

  RecordWriter rows() {
    return rows;
  }

  void finish() throws IOException, InterruptedException {
    try (file) {
      rows.close();
    }
    if (problems.count() > 0) {
      try (OutputStream out = create(PROBLEMS)) {
        out.write(Json.MAPPER.writeValueAsBytes(new Found(problems.count(), problems.first())));
      }
      task.getCounter("Cistern", "Meters with a problem").increment(problems.count());
    }
  }

  static Problems readProblems(List<Input> files) throws IOException {
    Problems all = new Problems();
    for (Input file : files) {
      try (InputStream in = file.open()) {
        Found found = Json.MAPPER.readValue(in, Found.class);
        all.add(found.count, found.first);
      }
    }
    return all;
  }

  private OutputStream create(String name) throws IOException {
    return Parts.create(task, name, "");
  }
}
