package io.cistern.tariff;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.container.Names;
import io.cistern.formula.Rational;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The calculation of one bill. Parts are worked out when they are needed, each once. */
final class Pricing {
  private final RateClass rates;
  private final Rational usage;
  private final @Nullable Rational periodDays;
  private final Supplier<Rational> defaultDays;
  private final @Nullable String[] given;
  private final @Nullable Rational[] known;
  private final List<Symbol> chain = new ArrayList<>();
  private final List<Quote.Tier> tiers = new ArrayList<>();

  /**
   * Prepares a bill.
   *
   * @param periodDays days that override a part called {@code days_in_period}
   * @param defaultDays days for a class without that part
   */
  Pricing(
      RateClass rates,
      Rational usage,
      @Nullable Rational periodDays,
      Supplier<Rational> defaultDays,
      Map<String, String> attributes) {
    this.rates = rates;
    this.usage = usage;
    this.periodDays = periodDays;
    this.defaultDays = defaultDays;
    this.given = new String[rates.symbols().size()];
    this.known = new Rational[given.length];
    attributes.forEach(this::give);
  }

  private void give(String attribute, String value) {
    if (!value.isBlank()) {
      String folded = Names.fold(attribute);
      for (Symbol symbol : rates.suppliedBy(folded)) {
        if (given[symbol.index] == null || symbol.name.equals(attribute)) {
          given[symbol.index] = value.strip();
        }
      }
    }
  }

  Quote quote() {
    if (usage.signum() < 0) {
      throw rates.refusal("the usage is negative: " + usage);
    }
    try {
      if (given[rates.bill.index] == null && enter(rates.bill) instanceof Part.Total total) {
        return itemize(total.charges());
      }
      chain.clear();
      Rational amount = number(rates.bill);
      return new Quote(amount, List.of(new Quote.Line(RateClass.BILL, amount, List.copyOf(tiers))));
    } catch (ArithmeticException e) {
      throw rates.refusal(current().name + " fails: " + e.getMessage());
    }
  }

  private Quote itemize(List<Part.Charge> charges) {
    Rational[] amounts = new Rational[charges.size()];
    int[] tiersAfter = new int[amounts.length];
    Rational total = Rational.ZERO;
    for (int i = 0; i < amounts.length; i++) {
      Part.Charge charge = charges.get(i);
      Rational value = number(charge.value());
      amounts[i] = charge.subtracted() ? value.negate() : value;
      for (int inner = i - charge.contained(); inner < i; inner++) {
        amounts[i] = amounts[i].subtract(amounts[inner]);
      }
      total = total.add(amounts[i]);
      tiersAfter[i] = tiers.size();
    }
    List<Quote.Line> lines = new ArrayList<>(amounts.length);
    for (int i = 0; i < amounts.length; i++) {
      lines.add(new Quote.Line(charges.get(i).name(), amounts[i], new ArrayList<>()));
    }
    for (int tier = 0, line = 0; tier < tiers.size(); tier++) {
      while (tiersAfter[line] <= tier) {
        line++;
      }
      lineOf(tiers.get(tier), lines, line).tiers().add(tiers.get(tier));
    }
    return new Quote(total, lines);
  }

  /** A tier stands under the line of its own charge, or else under the first that needed it. */
  private static Quote.Line lineOf(Quote.Tier tier, List<Quote.Line> lines, int first) {
    for (Quote.Line line : lines) {
      if (line.name().equals(tier.part())) {
        return line;
      }
    }
    return lines.get(first);
  }

  private Rational number(Symbol symbol) {
    Rational value = known[symbol.index];
    if (value == null) {
      value = calculate(symbol);
      known[symbol.index] = value;
    }
    return value;
  }

  private Rational calculate(Symbol symbol) {
    String text = given[symbol.index];
    if (text != null) {
      return attribute(symbol, text);
    }
    if (symbol.name.equals(Symbol.USAGE)) {
      return usage;
    }
    if (symbol.name.equals(Symbol.DAYS) && (periodDays != null || symbol.part == null)) {
      return periodDays != null ? periodDays : defaultDays.get();
    }
    Rational value = number(enter(symbol));
    leave();
    return value;
  }

  private Rational attribute(Symbol symbol, String text) {
    return Rational.parse(text)
        .orElseThrow(
            () ->
                rates.refusal("the attribute " + symbol.name + " is not a number: '" + text + "'"));
  }

  private Rational number(Part part) {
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

  /** Starts on a symbol's part, and returns the case of it that applies. */
  private Part enter(Symbol symbol) {
    if (symbol.part == null) {
      throw rates.refusal(
          "%s needs '%s', which is neither a part of the class nor an attribute of the account"
              .formatted(current().name, symbol.name));
    }
    rates.checkChain(chain, symbol);
    chain.add(symbol);
    return choose(symbol.part);
  }

  private void leave() {
    chain.remove(chain.size() - 1);
  }

  private Symbol current() {
    return chain.isEmpty() ? rates.bill : chain.get(chain.size() - 1);
  }

  private Part choose(Part part) {
    if (part instanceof Part.Bands bands) {
      Map.Entry<Rational, Part> band = bands.cases().floorEntry(number(bands.key()));
      return choose((band != null ? band : bands.cases().firstEntry()).getValue());
    }
    if (!(part instanceof Part.Choice choice)) {
      return part;
    }
    String key = text(choice.keys().get(0));
    for (int i = 1; i < choice.keys().size(); i++) {
      key += "|" + text(choice.keys().get(i));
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

  /** Returns a symbol as the key of a map. A part may be a word, as a season chosen by month is. */
  private String text(Symbol symbol) {
    String text = given[symbol.index];
    if (text != null) {
      return text;
    }
    if (symbol.isBuiltIn()) {
      return symbol.name.equals(Symbol.CLASS) ? rates.name : number(symbol).toString();
    }
    Part part = enter(symbol);
    if (part instanceof Part.Value value && value.formula().isName()) {
      Symbol word = value.inputs().get(0);
      text = word.part == null && given[word.index] == null ? word.name : text(word);
    } else if (part instanceof Part.Fault fault && !fault.text().isEmpty()) {
      text = fault.text();
    }
    leave();
    return text != null ? text : number(symbol).toString();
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
      Rational top = to == null ? usage : usage.min(to);
      Rational units = top.compareTo(from) > 0 ? top.subtract(from) : Rational.ZERO;
      tiers.add(new Quote.Tier(name, i + 1, from, Optional.ofNullable(to), units, prices.get(i)));
      amount = amount.add(units.multiply(prices.get(i)));
      from = to == null ? from : to;
    }
    return amount;
  }

  /** Returns tier starts or prices. An attribute gives them with spaces between. */
  private List<Rational> list(Symbol symbol, boolean budgeted) {
    List<Rational> numbers = new ArrayList<>();
    String text = given[symbol.index];
    if (text != null) {
      Splitter.on(' ')
          .omitEmptyStrings()
          .split(text)
          .forEach(item -> numbers.add(attribute(symbol, item)));
      return numbers;
    }
    for (Part item : Part.items(enter(symbol))) {
      if (item instanceof Part.Share share) {
        if (!budgeted) {
          throw rates.faultOf(symbol, Inspection.shareWithoutBudget(symbol, share));
        }
        numbers.add(
            number(share.budget()).multiply(share.fraction()).whole(RoundingMode.HALF_EVEN));
      } else {
        boolean allowance = item instanceof Part.Value value && !value.inputs().isEmpty();
        Rational number = number(choose(item));
        numbers.add(budgeted && allowance ? number.whole(RoundingMode.HALF_EVEN) : number);
      }
    }
    leave();
    return numbers;
  }
}
