package io.cistern.tariff;

import io.cistern.formula.Formula;
import io.cistern.formula.Rational;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/** What a name in a class stands for, compiled. */
sealed interface Part {
  /**
   * A number or a formula.
   *
   * @param inputs the symbol behind each of the formula's names
   */
  record Value(Formula formula, List<Symbol> inputs) implements Part {}

  /** The formula of a bill, with the lines that it is shown as. */
  record Total(Value value, List<Charge> charges) implements Part {}

  /** A line of a bill: a value, less those of earlier lines that it contains. */
  record Charge(String name, Value value, boolean subtracted, int contained) {}

  /** A tier start that is a share of the budget, as in {@code 125%}. */
  record Share(String text, Rational fraction, Symbol budget) implements Part {}

  /** A list of tier starts or prices. */
  record Items(List<Part> items) implements Part {}

  /** A map: the case whose key is the values of {@code keys}, joined by a bar. */
  record Choice(List<Symbol> keys, Map<String, Part> cases) implements Part {}

  /** A map over ranges: the case with the last start at or below the key's value. */
  record Bands(Symbol key, NavigableMap<Rational, Part> cases) implements Part {}

  /** {@code Tiered}, or {@code Budget} if {@code budgeted}. */
  record Tiers(boolean budgeted, Symbol starts, Symbol prices) implements Part {
    /** Returns where a tier ends, given the start of the next. */
    Rational end(Rational nextStart) {
      return budgeted ? nextStart : nextStart.subtract(Rational.ONE);
    }
  }

  /**
   * Something that cannot be calculated. It is an error only for a bill that needs it.
   *
   * @param text what was written, which may still serve as the key of a map
   */
  record Fault(String message, String text) implements Part {}

  /** Returns the items of a list. Anything else stands for a list of one. */
  static List<Part> items(Part part) {
    return part instanceof Items list ? list.items : List.of(part);
  }
}
