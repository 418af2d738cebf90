package io.cistern.benchmark.system;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Spreads a load over a thread for each core. */
final class Writers {
  /** Writes some of the meters. */
  interface Writer {
    void write(List<Meter> share) throws Exception;
  }

  private Writers() {}

  static void inParallel(List<Meter> meters, Writer writer)
      throws InterruptedException, ExecutionException {
    int threads = Runtime.getRuntime().availableProcessors();
    List<Callable<Boolean>> tasks = new ArrayList<>();
    for (List<Meter> share : Lists.partition(meters, (meters.size() + threads - 1) / threads)) {
      tasks.add(
          () -> {
            writer.write(share);
            return true;
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      for (Future<Boolean> task : pool.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      pool.shutdown();
    }
  }
}
