package io.cistern.cluster;

import io.cistern.container.ContainerInfo;
import io.cistern.job.StoreMapper;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.io.NullWritable;

/** Reads from the store for a long time, and never reports its progress. */
final class PatientMapper
    extends StoreMapper<NullWritable, List<ContainerInfo>, NullWritable, NullWritable> {
  static final Duration WORK = Duration.ofSeconds(24);

  @Override
  protected void setup(Context context) throws InterruptedException {
    for (int second = 0; second < WORK.toSeconds(); second++) {
      store().containers().find("READING_m" + second);
      Thread.sleep(1000);
    }
  }
}
