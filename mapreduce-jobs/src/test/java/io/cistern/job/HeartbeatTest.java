package io.cistern.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HeartbeatTest {
  @Test
  void aWorkingTaskReportsProgressAndABlockedOneDoesNot() throws InterruptedException {
    Configuration job = new Configuration(false);
    job.setLong("mapreduce.task.timeout", 100);
    AtomicInteger beats = new AtomicInteger();
    try (Heartbeat heartbeat = new Heartbeat(job, beats::incrementAndGet)) {
      while (beats.get() < 10) {
        Thread.sleep(1);
      }
      int before = beats.get();
      Thread.sleep(1000);
      // A hundred were due. A few may tell of the work of falling asleep and waking.
      assertThat(beats.get() - before).isLessThan(10);
    }
  }
}
