package io.cistern.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Attempts at tasks write to a local folder, through Hadoop's own committer. */
class TaskOutputTest {
  record Note(String text) {}

  private final Configuration job = new Configuration(false);
  private final Counters committed = new Counters();
  @TempDir Path folder;

  @BeforeEach
  void nameTheFolder() {
    job.set(FileOutputFormat.OUTDIR, folder.toUri().toString());
    job.set("fs.file.impl", LocalRunner.TaskFileSystem.class.getName());
    job.setBoolean("fs.file.impl.disable.cache", true);
  }

  @Test
  void recordsComeBackUnderTheirNamesInTheOrderOfTheTasks() throws IOException {
    attempt(10, 0, true, "last");
    attempt(2, 0, true, "first", "", "third");

    assertThat(parts()).containsExactly("first", "", "third", "last");
    assertThat(check().values("notes", Note.class).toList())
        .containsExactly(new Note("task 2"), new Note("task 10"));
    assertThat(check().parts()).hasSize(2);
    assertThat(check().records("note").toList()).isEmpty();
  }

  @Test
  void aRetriedTaskLeavesNothingOfItsFirstAttempt() throws IOException {
    attempt(0, 0, false, "half");
    attempt(0, 1, true, "good");

    assertThat(parts()).containsExactly("good");
  }

  @Test
  void aLostFileFailsTheJob() throws IOException {
    attempt(0, 0, true, "abc");
    Files.delete(folder.resolve("part-m-00000"));

    assertThatThrownBy(this::check)
        .hasMessageContainingAll("28 bytes in 2 files", "has 21 bytes in 1");
  }

  @Test
  void aShortenedFileFailsTheJob() throws IOException {
    attempt(0, 0, true, "abc");
    Files.writeString(folder.resolve("part-m-00000"), "ab");

    assertThatThrownBy(this::check).hasMessageContaining("has 23 bytes in 2");
  }

  @Test
  void aFileThatNoTaskCountedFailsTheJob() throws IOException {
    attempt(0, 0, true, "abc");
    Files.createFile(folder.resolve("part-m-00001"));

    assertThatThrownBy(this::check).hasMessageContaining("has 28 bytes in 3");
  }

  @Test
  void aRecordThatIsCutOffAfterTheCheckIsAnError() throws IOException {
    attempt(0, 0, true, "abc", "def");
    JobOutput output = check();
    Files.write(folder.resolve("part-m-00000"), new byte[] {0, 0, 0, 3, 'a', 'b', 'c'});

    assertThatThrownBy(() -> output.records(TaskOutput.PART).toList())
        .hasMessageStartingWith("Cannot read the output of the job");
  }

  /**
   * An attempt that does not succeed is left as a crash leaves it: neither committed nor aborted.
   */
  private void attempt(int task, int attempt, boolean succeeds, String... records)
      throws IOException {
    Counters counters = new Counters();
    TaskAttemptContext context =
        new TaskAttemptContextImpl(job, new TaskAttemptID("test", 1, TaskType.MAP, task, attempt)) {
          @Override
          public Counter getCounter(Enum<?> name) {
            return counters.findCounter(name);
          }
        };
    try (TaskOutput output = new TaskOutput(context)) {
      for (String record : records) {
        output.write(TaskOutput.PART, record.getBytes(UTF_8));
      }
      output.writeValue("notes", new Note("task " + task));
      output.finish("notes");
    }
    if (succeeds) {
      new FileOutputCommitter(FileOutputFormat.getOutputPath(context), context).commitTask(context);
      committed.incrAllCounters(counters);
    }
  }

  private JobOutput check() throws IOException {
    return JobOutput.check(new org.apache.hadoop.fs.Path(folder.toUri()), committed, job);
  }

  private List<String> parts() throws IOException {
    return check().records(TaskOutput.PART).map(record -> new String(record, UTF_8)).toList();
  }
}
