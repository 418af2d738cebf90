package io.cistern.usage;

import io.cistern.column.Nanos;
import java.math.BigDecimal;

/**
 * A meter's believed readings as amounts of water over stretches of time, oldest first. A step is
 * an interval meter's reading, or the way from one read of a register to the next. Times are {@link
 * Nanos}.
 */
interface Steps {
  int size();

  long start(int step);

  long end(int step);

  double liters(int step);

  /** Returns how many steps count before a time, if none is divided. */
  int countBefore(long time);

  /** Returns the exact litres of the steps from one up to, but without, another. */
  BigDecimal sum(int from, int to);

  /** Returns about the same as {@link #sum}, quickly. */
  double roughSum(int from, int to);

  /** Returns how much time those steps cover. */
  long duration(int from, int to);

  /** Returns whether a report shares a step's water out over its time. */
  default boolean isSpread(int step) {
    return end(step) - start(step) > 26 * Nanos.PER_HOUR;
  }
}
