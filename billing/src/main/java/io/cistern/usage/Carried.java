package io.cistern.usage;

import java.math.BigDecimal;

/**
 * The litres that an interval meter's span counts on the other side of its boundaries than their
 * stamps say, such as a reading stamped two seconds early. Adjoining bills agree on them.
 *
 * @param atStart what was moved to before the span's start; negative if it was moved to after it
 * @param atEnd the same at its end
 */
public record Carried(BigDecimal atStart, BigDecimal atEnd) {
  public static final Carried NONE = new Carried(BigDecimal.ZERO, BigDecimal.ZERO);

  public Carried {
    atStart = atStart.stripTrailingZeros();
    atEnd = atEnd.stripTrailingZeros();
  }
}
