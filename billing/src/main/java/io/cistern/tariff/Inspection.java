package io.cistern.tariff;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.container.Names;
import io.cistern.formula.Rational;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Walks all that a class's bill can reach, for any account, to describe it and find its faults. */
final class Inspection {
  /** The most combinations of tier starts and prices that are compared for one class. */
  private static final int MAX_PAIRS = 100_000;

  /** One end of a part's maps, with the key values that lead to it. */
  private record Leaf(Map<String, String> keys, Part part) {}

  private final RateClass rates;
  private final List<ClassReport.Entry> entries = new ArrayList<>();
  private final Set<String> attributes = new TreeSet<>();
  private final Set<String> faults = new LinkedHashSet<>();
  private final Map<Symbol, Boolean> usable = new HashMap<>();
  private final Set<Symbol> keys = new HashSet<>();
  private final List<Symbol> chain = new ArrayList<>();
  private int pairs;

  Inspection(RateClass rates) {
    this.rates = rates;
  }

  ClassReport report() {
    boolean billable = visit(rates.bill);
    List<String> unused =
        rates.symbols().stream()
            .filter(symbol -> symbol.name.endsWith("charge") && !usable.containsKey(symbol))
            .filter(symbol -> symbol.part != null && !isZero(symbol.part))
            .map(symbol -> symbol.name)
            .toList();
    return new ClassReport(
        rates.name, entries, List.copyOf(attributes), List.copyOf(faults), billable, unused);
  }

  /** Returns the names, case-folded, under which an attribute reaches the bill. */
  Set<String> namesUsed() {
    visit(rates.bill);
    return rates.symbols().stream()
        .filter(symbol -> usable.containsKey(symbol) || attributes.contains(symbol.name))
        .flatMap(symbol -> symbol.attributes.stream())
        .collect(Collectors.toSet());
  }

  /** Returns the names, case-folded, that the bill uses and the class has no part for. */
  Set<String> namesNeeded() {
    visit(rates.bill);
    return attributes.stream().map(Names::fold).collect(Collectors.toSet());
  }

  static String shareWithoutBudget(Symbol starts, Part.Share share) {
    return starts.name + " has the start " + share.text() + ", so its charge must be Budget";
  }

  /** Describes a symbol, and returns whether it has a value for any account. */
  private boolean visit(Symbol symbol) {
    if (symbol.part == null) {
      if (!symbol.isBuiltIn()) {
        attributes.add(symbol.name);
      }
      return true;
    }
    if (!holds(() -> rates.checkChain(chain, symbol))) {
      return false;
    }
    if (!usable.containsKey(symbol)) {
      chain.add(symbol);
      boolean any = false;
      for (Leaf leaf : leaves(symbol.part, Map.of())) {
        any |= visit(symbol, leaf);
      }
      chain.remove(chain.size() - 1);
      usable.put(symbol, any);
    }
    return usable.getOrDefault(symbol, false);
  }

  private boolean visit(Symbol symbol, Leaf leaf) {
    if (leaf.part instanceof Part.Tiers tiers) {
      return visit(symbol, leaf.keys, tiers);
    }
    Part part = leaf.part instanceof Part.Total total ? total.value() : leaf.part;
    entries.add(new ClassReport.Entry(symbol.name, when(leaf.keys), show(part)));
    boolean word =
        part instanceof Part.Fault
            || (part instanceof Part.Value value
                && value.formula().isName()
                && value.inputs().get(0).part == null);
    return (word && keys.contains(symbol)) || visitNumber(symbol, part);
  }

  private boolean visit(Symbol charge, Map<String, String> when, Part.Tiers tiers) {
    List<Leaf> allStarts = leaves(Objects.requireNonNull(tiers.starts().part), Map.of());
    List<Leaf> allPrices = leaves(Objects.requireNonNull(tiers.prices().part), Map.of());
    boolean any = false;
    boolean matched = false;
    for (Leaf starts : allStarts) {
      for (Leaf prices : allPrices) {
        if (Maps.difference(starts.keys, prices.keys).entriesDiffering().isEmpty()) {
          Map<String, String> both = new LinkedHashMap<>(when);
          both.putAll(starts.keys);
          both.putAll(prices.keys);
          any |= visit(charge, when(both), tiers, Part.items(starts.part), Part.items(prices.part));
          matched = true;
        }
        if (++pairs >= MAX_PAIRS) {
          entries.add(new ClassReport.Entry(charge.name, "", "(further cases are not shown)"));
          return true;
        }
      }
    }
    if (!matched) {
      String cause = tiers.starts().name + " and " + tiers.prices().name + " have no key in common";
      faults.add(String.valueOf(rates.faultOf(tiers.prices(), cause).getMessage()));
    }
    return any;
  }

  private boolean visit(
      Symbol charge, String when, Part.Tiers tiers, List<Part> starts, List<Part> prices) {
    boolean sound = true;
    for (Part start : starts) {
      if (start instanceof Part.Share share && !tiers.budgeted()) {
        String cause = shareWithoutBudget(tiers.starts(), share);
        faults.add(String.valueOf(rates.faultOf(tiers.starts(), cause).getMessage()));
        return false;
      }
      sound &= visitNumber(tiers.starts(), start);
    }
    for (Part price : prices) {
      sound &= visitNumber(tiers.prices(), price);
    }
    if (!sound || !holds(() -> rates.checkCounts(tiers, starts.size(), prices.size()))) {
      return false;
    }
    String from = "0";
    for (int i = 0; i < starts.size(); i++) {
      String to = i + 1 < starts.size() ? end(tiers, starts.get(i + 1)) : null;
      String range = to != null ? from + " to " + to : i == 0 ? "all usage" : "above " + from;
      entries.add(
          new ClassReport.Entry(
              charge.name,
              (when.isEmpty() ? "" : when + ", ") + "tier " + (i + 1),
              range + " at " + show(prices.get(i))));
      from = String.valueOf(to);
    }
    return true;
  }

  private boolean visitNumber(Symbol owner, Part part) {
    boolean sound = true;
    if (part instanceof Part.Value value) {
      for (Symbol input : value.inputs()) {
        sound &= visit(input);
      }
    } else if (part instanceof Part.Share share) {
      sound = visit(share.budget());
    } else if (part instanceof Part.Choice || part instanceof Part.Bands) {
      for (Leaf leaf : leaves(part, Map.of())) {
        sound &= visitNumber(owner, leaf.part);
      }
    } else {
      faults.add(
          part instanceof Part.Fault fault
              ? fault.message()
              : String.valueOf(
                  rates
                      .faultOf(owner, owner.name + " is a list, where a number is needed")
                      .getMessage()));
      sound = false;
    }
    return sound;
  }

  private List<Leaf> leaves(Part part, Map<String, String> path) {
    String name;
    Map<String, Part> cases = new LinkedHashMap<>();
    if (part instanceof Part.Choice choice) {
      keys.addAll(choice.keys());
      choice.keys().forEach(this::visit);
      name = String.join("|", Lists.transform(choice.keys(), key -> key.name));
      cases.putAll(choice.cases());
    } else if (part instanceof Part.Bands bands) {
      visit(bands.key());
      name = bands.key().name + " from";
      bands.cases().forEach((start, value) -> cases.put(start.toString(), value));
    } else {
      return List.of(new Leaf(path, part));
    }
    List<Leaf> leaves = new ArrayList<>();
    cases.forEach(
        (key, value) -> {
          Map<String, String> longer = new LinkedHashMap<>(path);
          longer.put(name, key);
          leaves.addAll(leaves(value, longer));
        });
    return leaves;
  }

  private boolean holds(Runnable check) {
    try {
      check.run();
      return true;
    } catch (CisternException e) {
      faults.add(String.valueOf(e.getMessage()));
      return false;
    }
  }

  private static String end(Part.Tiers tiers, Part nextStart) {
    Optional<Rational> literal =
        nextStart instanceof Part.Value value ? value.formula().constant() : Optional.empty();
    return literal
        .map(start -> tiers.end(start).max(Rational.ZERO).toString())
        .orElseGet(() -> show(nextStart) + (tiers.budgeted() ? "" : " - 1"));
  }

  private static String when(Map<String, String> keys) {
    return Joiner.on(", ").withKeyValueSeparator(' ').join(keys);
  }

  private static String show(Part part) {
    if (part instanceof Part.Share share) {
      return share.text() + " of " + share.budget().name;
    }
    if (part instanceof Part.Fault fault) {
      return fault.text();
    }
    return part instanceof Part.Value value ? value.formula().toString() : "(several values)";
  }

  private static boolean isZero(Part part) {
    return part instanceof Part.Value value
        && value.formula().constant().filter(Rational.ZERO::equals).isPresent();
  }
}
