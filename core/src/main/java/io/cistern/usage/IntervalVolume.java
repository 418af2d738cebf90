package io.cistern.usage;

import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * The sum of an interval meter's believed readings.
 *
 * @param shift 1 if readings are stamped with their end, which turns [from, to) into (from, to]
 * @param step the meter's spacing, or 0 if it is not regular
 * @param total the litres of all the reads
 */
record IntervalVolume(
    Reads reads, BigDecimal litersPerUnit, int shift, long step, Gaps gaps, BigDecimal total)
    implements Volume {
  /** Estimates are rounded to the millilitre. */
  private static final int ESTIMATE_SCALE = 3;

  @Override
  public BigDecimal liters(long from, long to) {
    int first = reads.countBefore(from + shift);
    int end = reads.countBefore(to + shift);
    return end - first == reads.size ? total : reads.sum(first, end).multiply(litersPerUnit);
  }

  @Override
  public BigDecimal estimated(long from, long to) {
    return gaps.count() == 0
        ? BigDecimal.ZERO
        : estimatedBefore(to).subtract(estimatedBefore(from));
  }

  @Override
  public void forEachStep(Measurement.StepConsumer consumer) {
    double factor = litersPerUnit.doubleValue();
    for (int i = 0; i < reads.size; i++) {
      long time = reads.times[i];
      int neighbour = Math.max(0, Math.min(reads.size - 1, shift == 0 ? i + 1 : i - 1));
      long length = step > 0 ? step : Math.abs(reads.times[neighbour] - time);
      long start = time - shift * length;
      consumer.accept(start, start + length, reads.value(i) * factor);
    }
  }

  private BigDecimal estimatedBefore(long time) {
    return total
        .multiply(BigDecimal.valueOf(gaps.countBefore(time + shift)))
        .divide(BigDecimal.valueOf(reads.size), ESTIMATE_SCALE, RoundingMode.HALF_UP);
  }
}
