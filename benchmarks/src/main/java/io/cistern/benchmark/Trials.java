package io.cistern.benchmark;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * Repeats a timed step: once cold, then warm.
 *
 * @param warmRuns the most warm runs
 * @param budget no run starts that would probably end after this much time
 */
record Trials(int warmRuns, Duration budget) {
  /** Something to do. */
  interface Step {
    void run() throws Exception;
  }

  /** Returns the seconds of each run. */
  List<Double> seconds(Step timed) throws Exception {
    return seconds(() -> {}, timed, () -> {});
  }

  /** Returns the seconds of each run, without those of the steps around it. */
  List<Double> seconds(Step before, Step timed, Step after) throws Exception {
    List<Double> runs = new ArrayList<>();
    Stopwatch all = Stopwatch.createStarted();
    do {
      before.run();
      runs.add(time(timed));
      after.run();
    } while (runs.size() <= warmRuns
        && all.elapsed().plus(all.elapsed().dividedBy(runs.size())).compareTo(budget) < 0);
    return runs;
  }

  static double time(Step step) throws Exception {
    long start = System.nanoTime();
    step.run();
    return (System.nanoTime() - start) / 1e9;
  }

  static List<Double> map(List<Double> runs, DoubleUnaryOperator figure) {
    return runs.stream().map(figure::applyAsDouble).toList();
  }
}
