package io.cistern.tariff;

import io.cistern.CisternException;
import io.cistern.container.Names;
import io.cistern.table.Labels;
import io.cistern.yaml.YamlNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One customer class of a tariff: its symbols, each with its compiled part. Immutable once built.
 */
final class RateClass {
  static final String BILL = "bill";

  /** The longest chain of parts that need one another. */
  static final int MAX_DEPTH = 32;

  static final int MAX_PARTS = 1000;

  final String name;
  final Map<String, YamlNode> parts;
  final Symbol bill;

  private final Map<String, Symbol> symbols = new LinkedHashMap<>();
  private final Map<String, List<Symbol>> byAttribute = new HashMap<>();

  RateClass(String name, YamlNode node) {
    this.name = name;
    Map<String, YamlNode> named = Map.of();
    Part.Fault unread = null;
    try {
      named = node.pairs();
    } catch (CisternException e) {
      unread = new Part.Fault(String.valueOf(e.getMessage()), "");
    }
    boolean fits = named.size() <= MAX_PARTS;
    this.parts = fits ? named : Map.of();
    this.bill = symbol(BILL);
    if (!parts.containsKey(BILL)) {
      String cause = fits ? "it has no 'bill'" : "it has more than " + MAX_PARTS + " parts";
      bill.part = unread != null ? unread : fault(node, cause);
    }
    parts.forEach((part, value) -> symbol(part).part = new PartReader(this, part).read(value));
  }

  /** Returns the symbol with exactly this name. Called only while the class is being built. */
  Symbol symbol(String exact) {
    Symbol known = symbols.get(exact);
    if (known != null) {
      return known;
    }
    List<String> attributes =
        exact.equals(Symbol.USAGE)
            ? List.of()
            : Stream.of(exact, Labels.key(exact), exact.replaceFirst("_commodity$", ""))
                .map(Names::fold)
                .distinct()
                .toList();
    Symbol symbol = new Symbol(exact, symbols.size(), attributes);
    symbols.put(exact, symbol);
    attributes.forEach(
        attribute -> byAttribute.computeIfAbsent(attribute, k -> new ArrayList<>()).add(symbol));
    return symbol;
  }

  /** Returns the first of the names that is a part of the class. */
  Optional<Symbol> firstPart(List<String> names) {
    return names.stream().filter(parts::containsKey).findFirst().map(this::symbol);
  }

  Collection<Symbol> symbols() {
    return symbols.values();
  }

  /** Returns the symbols that an attribute supplies, given its case-folded name. */
  List<Symbol> suppliedBy(String attribute) {
    return byAttribute.getOrDefault(attribute, List.of());
  }

  /** Returns a fault of the file at a node. */
  Part.Fault fault(YamlNode node, String cause) {
    return new Part.Fault(
        "Cannot use the class " + name + " (" + node.place() + "): " + cause,
        node instanceof YamlNode.Scalar ? node.text() : "");
  }

  /** Returns an error that is the fault of a part. */
  CisternException faultOf(Symbol symbol, String cause) {
    YamlNode node = parts.get(symbol.name);
    return node == null ? refusal(cause) : new CisternException(fault(node, cause).message());
  }

  /** Returns an error that may be the account's. */
  CisternException refusal(String cause) {
    return new CisternException("Cannot price the class " + name + ": " + cause);
  }

  /** Refuses a part that is needed by itself, or at the end of too long a chain. */
  void checkChain(List<Symbol> chain, Symbol next) {
    int first = chain.indexOf(next);
    if (first >= 0) {
      String cycle =
          chain.stream().skip(first).map(s -> s.name + " -> ").collect(Collectors.joining());
      throw faultOf(next, "its parts form a cycle: " + cycle + next.name);
    }
    if (chain.size() >= MAX_DEPTH) {
      throw faultOf(next, "more than " + MAX_DEPTH + " parts need one another in a row");
    }
  }

  /** Refuses tier starts and prices that differ in number. */
  void checkCounts(Part.Tiers tiers, int starts, int prices) {
    if (starts != prices) {
      throw faultOf(
          tiers.starts(),
          "%s has %d tiers, but %s has %d"
              .formatted(tiers.starts().name, starts, tiers.prices().name, prices));
    }
  }
}
