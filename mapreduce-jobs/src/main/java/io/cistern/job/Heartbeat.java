package io.cistern.job;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * Reports a task's progress for as long as its thread does any work, since YARN kills a task that
 * is silent for {@code mapreduce.task.timeout}. Work is processor time, which each reply from a
 * server also takes. A thread that is blocked for good takes none, so YARN still ends its task.
 */
final class Heartbeat implements AutoCloseable {
  private static final long LONGEST_PAUSE_MILLIS = 10_000;
  private static final int BEATS_PER_TIMEOUT = 10;

  private final long thread = Thread.currentThread().getId();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("task-heartbeat").setDaemon(true).build());
  private final Runnable progress;
  private long workedNanos;

  /** Watches the calling thread until it is closed. */
  @SuppressWarnings("FutureReturnValueIgnored")
  Heartbeat(Configuration job, Runnable progress) {
    this.progress = progress;
    long share = job.getLong(MRJobConfig.TASK_TIMEOUT, 0) / BEATS_PER_TIMEOUT;
    long pause = share > 0 ? Math.min(share, LONGEST_PAUSE_MILLIS) : LONGEST_PAUSE_MILLIS;
    timer.scheduleWithFixedDelay(this::beat, pause, pause, TimeUnit.MILLISECONDS);
  }

  private void beat() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long nanos = threads.isThreadCpuTimeSupported() ? threads.getThreadCpuTime(thread) : -1;
    if (nanos < 0 || nanos != workedNanos) {
      progress.run();
    }
    workedNanos = nanos;
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
