package io.cistern.tariff;

import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.container.Names;
import io.cistern.formula.Formula;
import io.cistern.formula.Rational;
import io.cistern.yaml.YamlNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Compiles one part of a class from its YAML. What is wrong becomes a {@link Part.Fault}. */
final class PartReader {
  private static final String STARTS = "tier_starts";
  private static final String PRICES = "tier_prices";
  private static final String BUDGET = "budget";
  private static final List<String> ALLOWANCES = List.of("indoor", "outdoor");
  private static final List<String> MAP_KEYS = List.of("depends_on", "values");

  private final RateClass rates;
  private final String name;

  PartReader(RateClass rates, String name) {
    this.rates = rates;
    this.name = name;
  }

  Part read(YamlNode node) {
    return read(node, false);
  }

  private Part read(YamlNode node, boolean inMap) {
    try {
      if (node instanceof YamlNode.Mapping) {
        return map(node);
      }
      if (node.items().isEmpty()) {
        return fault(node, "it has no value");
      }
      if (name.contains(STARTS)) {
        return starts(node);
      }
      if (node.items().size() > 1) {
        return new Part.Items(node.items().stream().map(item -> read(item, true)).toList());
      }
      return node instanceof YamlNode.Scalar
          ? scalar(node, inMap)
          : read(node.items().get(0), inMap);
    } catch (CisternException e) {
      // The fault names the place itself.
      return fault(
          node, String.valueOf(e.getMessage()).replace("Cannot read " + node.place() + ": ", ""));
    }
  }

  private Part scalar(YamlNode node, boolean inMap) {
    String text = node.text();
    boolean budgeted = text.equalsIgnoreCase("Budget");
    // Where a part is called budget, the word in lower case means that part.
    boolean namesPart = text.equals(BUDGET) && !name.endsWith("charge");
    if ((budgeted && !namesPart) || text.equalsIgnoreCase("Tiered")) {
      return tiers(node, budgeted);
    }
    Formula formula = Formula.parse(text);
    if (name.equals(RateClass.BILL)) {
      List<Part.Charge> charges = new ArrayList<>();
      addCharges(formula, false, charges);
      return new Part.Total(value(formula), List.copyOf(charges));
    }
    if (formula.isName()
        && name.endsWith("charge")
        && !isPart(text)
        && tierPart(PRICES).isPresent()) {
      return fault(node, "'" + text + "' is an unknown word: expected Tiered, Budget or a formula");
    }
    boolean listed = inMap && formula.constant().isPresent();
    return value(name.contains(BUDGET) && !listed ? roundTerms(formula) : formula);
  }

  /** Rounds each added term of a budget. What is subtracted belongs to the term before it. */
  private static Formula roundTerms(Formula formula) {
    StringBuilder rounded = new StringBuilder();
    for (Formula.Term term : formula.terms()) {
      rounded.append(rounded.isEmpty() ? "round(" : term.subtracted() ? "-" : ")+round(");
      rounded.append(term.formula());
    }
    return Formula.parse(rounded + ")");
  }

  /** Makes a line of each term. {@code 1.1*(a+b)} gives a, b and a line for what 1.1 adds. */
  private void addCharges(Formula formula, boolean subtracted, List<Part.Charge> charges) {
    for (Formula.Term term : formula.terms()) {
      boolean minus = subtracted != term.subtracted();
      Optional<Formula.ScaledSum> scaled = term.formula().scaledSum();
      int first = charges.size();
      String label = term.formula().toString();
      if (scaled.isPresent() && isSumOfCharges(scaled.get())) {
        addCharges(scaled.get().sum(), minus, charges);
        if (scaled.get().scale().isEmpty()) {
          continue;
        }
        label = Quote.SUBTOTAL + scaled.get().scale();
      }
      charges.add(new Part.Charge(label, value(term.formula()), minus, charges.size() - first));
    }
  }

  /** A sum that is multiplied by the usage holds unit prices, which are not lines of a bill. */
  private static boolean isSumOfCharges(Formula.ScaledSum scaled) {
    return !scaled.scale().contains(Symbol.USAGE)
        && (scaled.sum().terms().size() > 1 || scaled.sum().scaledSum().isPresent());
  }

  private Part tiers(YamlNode node, boolean budgeted) {
    Optional<Symbol> starts = tierPart(STARTS);
    Optional<Symbol> prices = tierPart(PRICES);
    if (starts.isEmpty() || prices.isEmpty()) {
      String missing = String.join(" or ", tierSpellings(starts.isEmpty() ? STARTS : PRICES));
      return fault(node, "it is " + node.text() + ", but the class has no " + missing);
    }
    return new Part.Tiers(budgeted, starts.get(), prices.get());
  }

  private Optional<Symbol> tierPart(String bare) {
    return rates.firstPart(tierSpellings(bare));
  }

  /** The bare lists are the commodity charge's, if there is one: no surcharge may borrow them. */
  private List<String> tierSpellings(String bare) {
    ChargeFamily scope = ChargeFamily.of(name);
    List<String> spellings = new ArrayList<>(scope.spellings(bare));
    if (scope.isCommodity()) {
      spellings.add(0, bare);
    } else if (!rates.parts.containsKey("commodity_charge")) {
      spellings.add(bare);
    }
    return spellings;
  }

  private Part starts(YamlNode node) {
    List<Part> starts = new ArrayList<>();
    Rational lastNumber = Rational.ZERO;
    Rational lastShare = Rational.ZERO;
    for (YamlNode item : node.items()) {
      String text = item.text();
      Optional<Rational> number = Rational.parse(text.replaceFirst("%$", ""));
      boolean share = text.endsWith("%");
      if (number.isPresent() && number.get().compareTo(share ? lastShare : lastNumber) < 0) {
        String before = share ? lastShare + "%" : lastNumber.toString();
        return fault(item, "the starts are out of order: " + text + " follows " + before);
      }
      if (number.isPresent() && share) {
        lastShare = number.get();
        starts.add(new Part.Share(text, lastShare.divide(Rational.of(100)), budget()));
        continue;
      }
      lastNumber = number.orElse(lastNumber);
      boolean allowance = ALLOWANCES.contains(Names.fold(text));
      Formula formula = Formula.parse(allowance ? Names.fold(text) : text);
      if (formula.isName() && !allowance && !isPart(text)) {
        return fault(
            item, "'" + text + "' is an unknown word: expected a number, indoor, outdoor or N%");
      }
      starts.add(value(formula));
    }
    return new Part.Items(List.copyOf(starts));
  }

  private Symbol budget() {
    if (name.startsWith("sewer_")) {
      return rates.symbol("sewer_budget");
    }
    return resolve(BUDGET);
  }

  private Part map(YamlNode node) {
    List<Symbol> keys =
        node.require("depends_on").items().stream().map(key -> resolve(key.text())).toList();
    YamlNode values = node.require("values");
    List<YamlNode> others =
        List.copyOf(Maps.filterKeys(node.entries(), key -> !MAP_KEYS.contains(key)).values());
    boolean pairs = values.items().stream().allMatch(YamlNode.Mapping.class::isInstance);
    if (!pairs && keys.size() == 1 && others.size() == 1) {
      return bands(keys.get(0), others.get(0), values);
    }
    if (!pairs || keys.isEmpty()) {
      return fault(values, "each of its values needs a key, as in '3/4\": 12.50'");
    }
    Map<String, Part> cases = new LinkedHashMap<>();
    values.pairs().forEach((key, value) -> cases.put(key, read(value, true)));
    return cases.isEmpty() ? fault(values, "it has no values") : new Part.Choice(keys, cases);
  }

  private Part bands(Symbol key, YamlNode starts, YamlNode values) {
    if (starts.items().size() != values.items().size()) {
      return fault(starts, "its ranges and its values differ in number");
    }
    NavigableMap<Rational, Part> cases = new TreeMap<>();
    for (YamlNode item : starts.items()) {
      Optional<Rational> start = Rational.parse(item.text());
      if (start.isEmpty() || cases.ceilingKey(start.get()) != null) {
        return fault(item, "its ranges must start at rising numbers, not at '" + item.text() + "'");
      }
      cases.put(start.get(), read(values.items().get(cases.size()), true));
    }
    return new Part.Bands(key, cases);
  }

  private Part.Value value(Formula formula) {
    return new Part.Value(formula, formula.names().stream().map(this::resolve).toList());
  }

  private boolean isPart(String word) {
    return rates.firstPart(ChargeFamily.meanings(word, name)).isPresent();
  }

  private Symbol resolve(String word) {
    return rates.firstPart(ChargeFamily.meanings(word, name)).orElseGet(() -> rates.symbol(word));
  }

  private Part fault(YamlNode node, String cause) {
    return rates.fault(node, name + ": " + cause);
  }
}
