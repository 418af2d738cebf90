package io.cistern.tariff;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.formula.Rational;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out the parts of a class for one account: each when it is needed, and only once. */
final class PartEvaluator {
  private final RateClass rates;
  private final AccountValues account;
  private final @Nullable Rational[] numbersBySymbol;

  /** The parts being worked out, each needed by the one before. A failure leaves it as it was. */
  private final List<Symbol> chain = new ArrayList<>();

  private final List<Quote.Tier> tiers = new ArrayList<>();

  PartEvaluator(AccountValues account) {
    this.rates = account.rates;
    this.account = account;
    this.numbersBySymbol = new Rational[rates.symbols().size()];
  }

  /** Returns the tiers of every tiered charge that has been worked out so far. */
  List<Quote.Tier> tiers() {
    return tiers;
  }

  /** Returns the part that is being worked out, or that failed. */
  Symbol current() {
    return chain.isEmpty() ? rates.bill : chain.get(chain.size() - 1);
  }

  Rational number(Symbol symbol) {
    Rational value = numbersBySymbol[symbol.index];
    if (value == null) {
      Rational given = account.number(symbol);
      value = given != null ? given : withPart(symbol, this::number);
      numbersBySymbol[symbol.index] = value;
    }
    return value;
  }

  Rational number(Part part) {
    if (part instanceof Part.Value value) {
      return value.formula().evaluate(index -> number(value.inputs().get(index)));
    }
    if (part instanceof Part.Tiers tiered) {
      return charge(tiered);
    }
    if (part instanceof Part.Fault fault) {
      throw new CisternException(fault.message());
    }
    throw rates.faultOf(current(), current().name + " is a list, where a number is needed");
  }

  /** Calculates with a symbol's part, or, if that is a map, with the case that applies. */
  <T> T withPart(Symbol symbol, Function<Part, T> calculation) {
    if (symbol.part == null) {
      throw rates.refusal(
          "%s needs '%s', which is neither a part of the class nor an attribute of the account"
              .formatted(current().name, symbol.name));
    }
    rates.checkChain(chain, symbol);
    chain.add(symbol);
    T result = calculation.apply(choose(symbol.part));
    chain.remove(chain.size() - 1);
    return result;
  }

  /** Follows maps, and maps within them, to the account's case. */
  private Part choose(Part part) {
    if (part instanceof Part.Bands bands) {
      Map.Entry<Rational, Part> band = bands.cases().floorEntry(number(bands.key()));
      return choose((band != null ? band : bands.cases().firstEntry()).getValue());
    }
    if (!(part instanceof Part.Choice choice)) {
      return part;
    }
    String key = key(choice.keys().get(0));
    for (int i = 1; i < choice.keys().size(); i++) {
      key += "|" + key(choice.keys().get(i));
    }
    Part chosen = choice.cases().get(key);
    if (chosen == null) {
      throw rates.refusal(
          "%s has no value for the %s '%s', only for %s"
              .formatted(
                  current().name,
                  String.join("|", Lists.transform(choice.keys(), symbol -> symbol.name)),
                  key,
                  Ascii.truncate(String.join(", ", choice.cases().keySet()), 200, "...")));
    }
    return choose(chosen);
  }

  /** Returns a symbol's value as the key of a map. */
  private String key(Symbol symbol) {
    String attribute = account.attribute(symbol);
    if (attribute != null) {
      return attribute;
    }
    if (symbol.name.equals(Symbol.CLASS)) {
      return rates.name;
    }
    Optional<String> word = symbol.isBuiltIn() ? Optional.empty() : withPart(symbol, this::word);
    return word.orElseGet(() -> number(symbol).toString());
  }

  /** A part may be a word, as {@code Summer} is in a map from months to seasons. */
  private Optional<String> word(Part part) {
    if (part instanceof Part.Value value && value.formula().isName()) {
      Symbol name = value.inputs().get(0);
      return Optional.of(
          name.part == null && account.attribute(name) == null ? name.name : key(name));
    }
    return part instanceof Part.Fault fault && !fault.text().isEmpty()
        ? Optional.of(fault.text())
        : Optional.empty();
  }

  private Rational charge(Part.Tiers tiered) {
    String name = current().name;
    List<Rational> starts = list(tiered.starts(), tiered.budgeted());
    List<Rational> prices = list(tiered.prices(), false);
    rates.checkCounts(tiered, starts.size(), prices.size());
    Rational amount = Rational.ZERO;
    Rational from = Rational.ZERO;
    for (int i = 0; i < starts.size(); i++) {
      // A calculated start may fall below an earlier one, which leaves its tier empty.
      Rational to = i + 1 < starts.size() ? tiered.end(starts.get(i + 1)).max(from) : null;
      Rational top = to == null ? account.usage : account.usage.min(to);
      Rational units = top.compareTo(from) > 0 ? top.subtract(from) : Rational.ZERO;
      tiers.add(new Quote.Tier(name, i + 1, from, Optional.ofNullable(to), units, prices.get(i)));
      amount = amount.add(units.multiply(prices.get(i)));
      from = to == null ? from : to;
    }
    return amount;
  }

  /** Returns tier starts or prices. */
  private List<Rational> list(Symbol symbol, boolean budgeted) {
    List<Rational> given = account.numbers(symbol);
    return given != null
        ? given
        : withPart(
            symbol,
            part -> List.copyOf(Lists.transform(Part.items(part), item -> item(item, budgeted))));
  }

  /** A start that comes from a budget, such as {@code indoor} or {@code 125%}, is whole units. */
  private Rational item(Part item, boolean budgeted) {
    if (item instanceof Part.Share share) {
      if (!budgeted) {
        throw rates.faultOf(current(), Inspection.shareWithoutBudget(current(), share));
      }
      return number(share.budget()).multiply(share.fraction()).whole(RoundingMode.HALF_EVEN);
    }
    boolean allowance = item instanceof Part.Value value && !value.inputs().isEmpty();
    Rational number = number(choose(item));
    return budgeted && allowance ? number.whole(RoundingMode.HALF_EVEN) : number;
  }
}
