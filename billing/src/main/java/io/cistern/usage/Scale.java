package io.cistern.usage;

import io.cistern.CisternException;
import io.cistern.account.Meter;
import io.cistern.unit.Units;
import io.cistern.unit.Volumes;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The litres that a reading of 1 stands for.
 *
 * @param factor the same, for comparisons
 */
record Scale(BigDecimal litersPerUnit, double factor) {

  /** Units that count something, whose volume a meter's own unit and multiplier give. */
  private static final Pattern COUNT = Pattern.compile("(?i)counts?|pulses?");

  static Scale of(BigDecimal litersPerUnit) {
    return new Scale(litersPerUnit, litersPerUnit.doubleValue());
  }

  /**
   * Reconciles a meter's unit with that of its column or datastream.
   *
   * @param stated the unit that the values were stored with, or empty
   * @throws CisternException with the advice, if the two disagree
   */
  static Scale of(Meter meter, String stated) {
    if (stated.isEmpty()) {
      return of(meter.litersPerUnstatedUnit());
    }
    boolean plain = meter.unit().isEmpty() && meter.multiplier().compareTo(BigDecimal.ONE) == 0;
    Optional<BigDecimal> own = Volumes.find(stated);
    if (own.isEmpty()) {
      if (plain || (Units.isUnit(stated) && !COUNT.matcher(stated).matches())) {
        throw refusal(
            meter,
            stated,
            "which is no volume. Name a column of volumes, or for counts the unit and multiplier");
      }
      return of(meter.litersPerUnit());
    }
    if (meter.unit().isEmpty()) {
      // A multiplier of 1000 on cubic metres may be a dial factor, or meant to make litres of them.
      if (!plain && own.get().compareTo(meter.multiplier()) == 0) {
        throw refusal(meter, stated, "and its multiplier may mean the same. Give it a unit");
      }
      return of(own.get().multiply(meter.multiplier()));
    }
    if (own.get().compareTo(Volumes.litersPer(meter.unit())) != 0
        && own.get().compareTo(meter.litersPerUnit()) != 0) {
      throw refusal(meter, stated, "and the meter in " + meter.unit() + ". Make their units agree");
    }
    return of(meter.litersPerUnit());
  }

  BigDecimal liters(BigDecimal units) {
    return units.multiply(litersPerUnit);
  }

  private static CisternException refusal(Meter meter, String stated, String rest) {
    String source =
        meter.datastream().isEmpty()
            ? "column '" + meter.column() + "'"
            : "datastream " + meter.datastream();
    return new CisternException(
        "its %s is in %s, %s with meters import".formatted(source, stated, rest));
  }
}
