package io.cistern.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import io.cistern.NotFoundException;
import io.cistern.container.ContainerInfo;
import io.cistern.container.RowKey;
import io.cistern.container.Store;
import io.cistern.hbase.Cistern;
import io.cistern.testing.SharedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.InputSplit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreJobTest {
  private static Store store;

  record Reading(@RowKey Instant time, long liters) {}

  static final class SumMapper
      extends StoreMapper<NullWritable, List<ContainerInfo>, Text, LongWritable> {
    @Override
    protected void setup(Context context) {
      context.getCounter("test", "tasks").increment(1);
    }

    @Override
    protected void map(NullWritable none, List<ContainerInfo> batch, Context context)
        throws IOException, InterruptedException {
      for (ContainerInfo container : batch) {
        Reading reading =
            store().timeSeries(container.name(), Reading.class).get(Instant.EPOCH).orElseThrow();
        context.write(new Text("all"), new LongWritable(reading.liters()));
      }
    }
  }

  @BeforeAll
  static void fill() {
    store =
        SharedCluster.get()
            .store(SharedCluster.newNamespace())
            .set("cistern.job.parallelism", "3")
            .set("cistern.store.legacy.password", "sesame")
            .open();
    List<String> names =
        List.of(
            "READING_a",
            "reading_B",
            "READING_c",
            "READING_\u00c9",
            "READING_\ud83d\udca7",
            "REAL");
    for (int i = 0; i < names.size(); i++) {
      store.putTimeSeries(names.get(i), Reading.class).put(new Reading(Instant.EPOCH, 1L << i));
    }
  }

  @AfterAll
  static void close() {
    store.close();
  }

  @Test
  void tasksShareOutEveryContainerOfThePrefixOnceAndLeaveNoFiles() {
    Path folder;
    try (StoreJob job = sumJob()) {
      folder = Path.of(job.scratch().getParent().toUri());
      Counters counters = job.run(done -> {});
      assertThat(counters.findCounter("test", "liters").getValue()).isEqualTo(0b11111);
      assertThat(counters.findCounter("test", "tasks").getValue()).isEqualTo(3);
      assertThat(folder).exists();
    }
    assertThat(folder).doesNotExist();
  }

  @Test
  void aFailedTaskGivesItsOwnMessage() {
    try (StoreJob job = sumJob()) {
      job.configuration().setBoolean(SumReducer.FAIL, true);
      assertThatThrownBy(() -> job.run(done -> {}))
          .isInstanceOf(NotFoundException.class)
          .hasMessageContaining("READING_absent");
    }
  }

  @Test
  void passwordsTravelAsCredentialsAndNotInTheConfiguration() {
    try (StoreJob job = sumJob()) {
      assertThat(job.configuration()).noneMatch(entry -> entry.getValue().contains("sesame"));
      Cistern.Builder task = Cistern.builder().configuration(job.configuration());
      Secrets.restore(job.hadoop().getCredentials(), task);
      assertThat(task.settings().get("cistern.store.legacy.password")).contains("sesame");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 1000, 16_384, 300_001})
  void splitsAreEvenAndLeaveNoGap(int count) {
    Configuration job = new Configuration(false);
    job.setInt("cistern.job.parallelism", 4);
    NavigableSet<String> names = new TreeSet<>();
    IntStream.range(0, count).forEach(i -> names.add("m" + i));

    List<InputSplit> splits = NameRange.cover(names.iterator(), "m", "n", job);

    assertThat(splits).hasSize(count > 200_000 ? 7 : Math.max(1, Math.min(count, 4)));
    String end = "m";
    for (NameRange range : Lists.transform(splits, NameRange.class::cast)) {
      assertThat(range.from()).isEqualTo(end);
      end = range.to();
      assertThat(names.subSet(range.from(), end).size())
          .isCloseTo(count / splits.size(), within(1 + count / 1000));
    }
    assertThat(end).isEqualTo("n");
  }

  private static StoreJob sumJob() {
    StoreJob job = StoreJob.create(store, "sum");
    job.readContainers("READING_");
    job.hadoop().setMapperClass(SumMapper.class);
    job.hadoop().setReducerClass(SumReducer.class);
    job.hadoop().setOutputKeyClass(Text.class);
    job.hadoop().setOutputValueClass(LongWritable.class);
    return job;
  }
}
