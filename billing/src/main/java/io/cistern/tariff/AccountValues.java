package io.cistern.tariff;

import com.google.common.base.Splitter;
import io.cistern.container.Names;
import io.cistern.formula.Rational;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one account brings to a class's formulas: its usage, its days and its attributes. */
final class AccountValues {
  final RateClass rates;
  final Rational usage;
  private final @Nullable Rational periodDays;
  private final Supplier<Rational> defaultDays;
  private final Map<String, Rational> volumes;
  private final @Nullable String[] attributesBySymbol;

  /**
   * Matches attributes to the class's symbols.
   *
   * @param periodDays days that override a part called {@code days_in_period}
   * @param defaultDays days for a class without that part
   * @param volumes by case-folded name; they come before attributes
   */
  AccountValues(
      RateClass rates,
      Rational usage,
      @Nullable Rational periodDays,
      Supplier<Rational> defaultDays,
      Map<String, String> attributes,
      Map<String, Rational> volumes) {
    this.rates = rates;
    this.volumes = volumes;
    this.usage = usage;
    this.periodDays = periodDays;
    this.defaultDays = defaultDays;
    this.attributesBySymbol = new String[rates.symbols().size()];
    attributes.forEach(this::match);
  }

  private void match(String attribute, String value) {
    if (!value.isBlank()) {
      for (Symbol symbol : rates.suppliedBy(Names.fold(attribute))) {
        if (attribute(symbol) == null || symbol.name.equals(attribute)) {
          attributesBySymbol[symbol.index] = value.strip();
        }
      }
    }
  }

  /** Returns the text of the attribute that supplies or overrides a symbol, if there is one. */
  @Nullable String attribute(Symbol symbol) {
    return attributesBySymbol[symbol.index];
  }

  /** Returns a symbol's number, or null if it is for the class to say. */
  @Nullable Rational number(Symbol symbol) {
    if (!volumes.isEmpty()) {
      for (String name : symbol.attributes) {
        Rational volume = volumes.get(name);
        if (volume != null) {
          return volume;
        }
      }
    }
    String text = attribute(symbol);
    if (text != null) {
      return parse(symbol, text);
    }
    if (symbol.name.equals(Symbol.DAYS)) {
      return periodDays == null && symbol.part == null ? defaultDays.get() : periodDays;
    }
    return symbol.name.equals(Symbol.USAGE) ? usage : null;
  }

  /** Returns the tier starts or prices that an attribute gives, as in {@code 0 15 41}, or null. */
  @Nullable List<Rational> numbers(Symbol symbol) {
    String text = attribute(symbol);
    return text == null
        ? null
        : Splitter.on(' ')
            .omitEmptyStrings()
            .splitToStream(text)
            .map(item -> parse(symbol, item))
            .toList();
  }

  private Rational parse(Symbol symbol, String text) {
    return Rational.parse(text)
        .orElseThrow(
            () ->
                rates.refusal("the attribute " + symbol.name + " is not a number: '" + text + "'"));
  }
}
