package io.cistern.usage;

import java.math.BigDecimal;
import java.util.NavigableMap;

/**
 * The differences between a register's believed reads.
 *
 * @param opening the index of the read that opens the span
 * @param closing the index of the read that closes it
 * @param corrections what to add, in the meter's unit, to the step that ends at an index
 */
record RegisterVolume(
    Reads reads,
    BigDecimal litersPerUnit,
    int opening,
    int closing,
    NavigableMap<Integer, BigDecimal> corrections)
    implements Volume {
  @Override
  public BigDecimal liters(long from, long to) {
    int first = lastAtOrBefore(from);
    int last = lastAtOrBefore(to);
    BigDecimal units = reads.decimal(last).subtract(reads.decimal(first));
    for (BigDecimal correction : corrections.subMap(first, false, last, true).values()) {
      units = units.add(correction);
    }
    return units.multiply(litersPerUnit);
  }

  @Override
  public void forEachStep(Measurement.StepConsumer consumer) {
    double factor = litersPerUnit.doubleValue();
    for (int i = opening + 1; i <= closing; i++) {
      long from = reads.times[i - 1];
      double liters =
          corrections.isEmpty() || !corrections.containsKey(i)
              ? (reads.value(i) - reads.value(i - 1)) * factor
              : liters(from, reads.times[i]).doubleValue();
      consumer.accept(from, reads.times[i], liters);
    }
  }

  private int lastAtOrBefore(long time) {
    return Math.max(opening, Math.min(closing, reads.countBefore(time + 1) - 1));
  }
}
