package io.cistern.job.analysis;

import io.cistern.analysis.Survey;
import io.cistern.container.ContainerInfo;
import io.cistern.job.StoreMapper;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Writes the usage or the leaks of one split's READING containers. */
final class SensorMapper extends StoreMapper<NullWritable, List<ContainerInfo>, Text, Text> {
  private @Nullable TaskFiles files;

  @Override
  protected void setup(Context context) throws IOException, InterruptedException {
    files = new TaskFiles(context);
  }

  @Override
  protected void map(NullWritable key, List<ContainerInfo> page, Context context) {
    TaskFiles out = Objects.requireNonNull(files);
    out.analysis.writeSensors(store(), Survey.sensorsOf(page), out.rows(), out.problems);
  }

  @Override
  protected void cleanup(Context context) throws IOException, InterruptedException {
    Objects.requireNonNull(files).finish();
  }
}
