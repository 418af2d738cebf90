package io.cistern.ingest.stage;

import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.column.Vector;
import io.cistern.container.Column;
import io.cistern.formula.Formula;
import io.cistern.formula.Rational;
import io.cistern.internal.number.Numbers;
import io.cistern.output.ValueText;
import io.cistern.table.FileFault;
import io.cistern.table.Labels;
import io.cistern.unit.Units;
import io.cistern.unit.Volumes;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;

/** Brings a file's values into the unit that their column is stored in, exactly or not at all. */
final class UnitChange {
  private final Column given;
  private final Column stored;
  private final Formula conversion;

  private UnitChange(Column given, Column stored, Formula conversion) {
    this.given = given;
    this.stored = stored;
    this.conversion = conversion;
  }

  /**
   * Returns the change that a file's column needs, if any.
   *
   * @throws CisternException if its values cannot be brought into the stored unit
   */
  static Optional<UnitChange> between(Column given, Column stored) {
    if (given.unit().isEmpty() || given.unit().equals(stored.unit()) || !given.type().isNumeric()) {
      return Optional.empty();
    }
    String found =
        "the column %s is in %s here".formatted(FileFault.quote(given.name()), given.unit());
    if (stored.unit().isEmpty()) {
      // Volumes that were stored without a unit are billed as litres, or in their meter's unit.
      if (Volumes.find(given.unit())
          .filter(liters -> liters.compareTo(BigDecimal.ONE) != 0)
          .isPresent()) {
        throw new CisternException(
            found
                + ", but is stored without a unit. If the two are the same, take the unit out of the file");
      }
      return Optional.empty();
    }
    if (Units.isUnit(given.unit()) && Units.isUnit(stored.unit())) {
      return Units.conversion(given.unit(), stored.unit())
          .map(formula -> new UnitChange(given, stored, formula));
    }
    if (Labels.same(given.unit(), stored.unit())) {
      return Optional.empty();
    }
    throw new CisternException(
        "%s, but in %s in the store. If the two are the same, spell them alike"
            .formatted(found, stored.unit()));
  }

  /** Returns the values in the stored unit, and notes the rows whose value has no exact one. */
  Vector apply(Vector values, Map<Integer, String> misfits) {
    Vector converted = new Vector(values.name(), ColumnType.DOUBLE);
    for (int row = 0; row < values.size(); row++) {
      double value = Numbers.get(values, row);
      if (values.isNull(row)) {
        converted.addNull();
      } else if (!Double.isFinite(value)) {
        converted.addDouble(value);
      } else {
        Rational exact = conversion.evaluate(input -> Rational.shortest(value));
        double near = exact.doubleValue();
        converted.addDouble(near);
        if (!Double.isFinite(near) || !Rational.shortest(near).equals(exact)) {
          misfits.put(
              row,
              "%s %s has no exact value in %s, which the column %s is stored in. Give it another column name"
                  .formatted(
                      ValueText.of(value),
                      given.unit(),
                      stored.unit(),
                      FileFault.quote(stored.name())));
        }
      }
    }
    return converted;
  }

  String describe() {
    return "The column %s is in %s here, and was converted to the store's %s."
        .formatted(FileFault.quote(given.name()), given.unit(), stored.unit());
  }
}
