package io.cistern.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputSplit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NameRangeTest {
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
      // Hadoop would reorder tasks of unlike lengths, and their output with them.
      assertThat(range.getLength()).isEqualTo(count / splits.size());
      assertThat(names.subSet(range.from(), end).size())
          .isCloseTo(count / splits.size(), within(1 + count / 1000));
    }
    assertThat(end).isEqualTo("n");
  }
}
