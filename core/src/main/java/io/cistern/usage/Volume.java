package io.cistern.usage;

import java.math.BigDecimal;

/** The believed readings of one meter in one span, as exact litres. */
interface Volume {
  /** Returns the litres measured from one time in {@link Nanos} to another, both in the span. */
  BigDecimal liters(long from, long to);

  /** Returns the litres that stand in for the readings missing between the two times. */
  default BigDecimal estimated(long from, long to) {
    return BigDecimal.ZERO;
  }

  void forEachStep(Measurement.StepConsumer consumer);
}
