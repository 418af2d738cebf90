package io.cistern.aggregate;

import java.util.DoubleSummaryStatistics;

/**
 * Variance in one pass. Compensated sums of the distances from the first value keep their digits
 * when the values are large and close together, as a register's are.
 */
final class Spread {
  private final DoubleSummaryStatistics distances = new DoubleSummaryStatistics();
  private final DoubleSummaryStatistics squares = new DoubleSummaryStatistics();
  private double first;

  void add(double value) {
    if (distances.getCount() == 0) {
      first = value;
    }
    double distance = value - first;
    distances.accept(distance);
    squares.accept(distance * distance);
  }

  double variance(boolean ofSample) {
    double n = (double) distances.getCount();
    double scatter = n * squares.getSum() - distances.getSum() * distances.getSum();
    return Math.max(0, scatter) / (n * (ofSample ? n - 1 : n));
  }
}
