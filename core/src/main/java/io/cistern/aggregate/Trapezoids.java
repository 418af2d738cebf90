package io.cistern.aggregate;

import io.cistern.internal.number.Numbers;
import java.util.DoubleSummaryStatistics;

/** The time-weighted mean of values that come in time order, either way. */
final class Trapezoids {
  private final DoubleSummaryStatistics areas = new DoubleSummaryStatistics();
  private boolean started;
  private long firstTime;
  private long lastTime;
  private double first;
  private double last;

  void add(long time, double value) {
    if (started) {
      // Heights above the first value, so that a constant's mean is exactly that constant.
      areas.accept(((last - first) + (value - first)) * Numbers.span(lastTime, time));
    } else {
      started = true;
      firstTime = time;
      first = value;
    }
    lastTime = time;
    last = value;
  }

  double mean() {
    return firstTime == lastTime
        ? last
        : first + areas.getSum() / (2 * Numbers.span(firstTime, lastTime));
  }
}
