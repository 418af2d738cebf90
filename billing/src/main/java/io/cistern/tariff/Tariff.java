package io.cistern.tariff;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.cistern.container.Names;
import io.cistern.formula.Rational;
import io.cistern.table.TextFiles;
import io.cistern.yaml.Yaml;
import io.cistern.yaml.YamlNode;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * An OWRS file, compiled. A fault in one class, or in the metadata, is an error only for what needs
 * it. Immutable and thread-safe: parse it once and price many accounts.
 */
public final class Tariff {
  private static final String DEFAULT_UNIT = "ccf";
  private static final int DEFAULT_DAYS = 30;

  private final String text;
  private final Map<String, YamlNode> metadata;
  private final Map<String, Supplier<RateClass>> classes = new LinkedHashMap<>();
  private final Supplier<Rational> litersPerUnit;
  private final Supplier<Integer> normalDays;
  private final Supplier<List<Integer>> winterMonths;
  private final Map<String, Inputs> inputs = new ConcurrentHashMap<>();

  private record Inputs(Set<String> used, Set<String> needed) {}

  private Tariff(String text, YamlNode root) {
    this.text = text;
    this.metadata =
        Maps.filterValues(
            root.find("metadata").map(YamlNode::entries).orElse(Map.of()), v -> !v.isBlank());
    root.require("rate_structure")
        .pairs()
        .forEach(
            (name, parts) ->
                classes.put(name, Suppliers.memoize(() -> new RateClass(name, parts))));
    YamlNode unit =
        metadata.getOrDefault("bill_unit", new YamlNode.Scalar(root.place(), DEFAULT_UNIT));
    this.litersPerUnit = Suppliers.memoize(() -> Metadata.litersPer(unit));
    this.normalDays =
        Suppliers.memoize(
            () -> about("bill_frequency").map(Metadata::normalDays).orElse(DEFAULT_DAYS));
    this.winterMonths =
        Suppliers.memoize(() -> about("winter_months").map(Metadata::months).orElse(List.of()));
  }

  /** Parses an OWRS file's text. Errors name it as {@code label}. */
  public static Tariff parse(String label, String text) {
    return new Tariff(text, Yaml.parse(label, text));
  }

  public static Tariff read(Path file) {
    return parse(file.toString(), TextFiles.readYaml(file));
  }

  /** Returns the text that it was parsed from. */
  public String text() {
    return text;
  }

  /** Returns a value of the file's metadata, such as {@code utility_name} or {@code currency}. */
  public Optional<String> metadata(String key) {
    return about(key).filter(YamlNode.Scalar.class::isInstance).map(YamlNode::text);
  }

  /** Returns the unit of usage, as the file spells it. */
  public String unit() {
    return metadata("bill_unit").orElse(DEFAULT_UNIT);
  }

  public Rational litersPerUnit() {
    return litersPerUnit.get();
  }

  /** Returns the length of the period that tiers and fixed charges are meant for. */
  public int normalDays() {
    return normalDays.get();
  }

  /** Returns the months, in order, over which {@code winter_average} is taken; none if unstated. */
  public List<Integer> winterMonths() {
    return winterMonths.get();
  }

  public Optional<LocalDate> effectiveDate() {
    return about("effective_date").map(Metadata::date);
  }

  /** Returns the names of its customer classes, in the file's order. */
  public List<String> classes() {
    return List.copyOf(classes.keySet());
  }

  /**
   * Prices one billing period.
   *
   * @param usage in {@link #unit()}
   * @param days the value of {@code days_in_period}, unless an attribute gives one
   * @param attributes the account's, by name in any case. A blank one counts as absent
   * @throws CisternException if the class is unknown or faulty, or an attribute is missing or unfit
   */
  public Quote price(
      String rateClass, Rational usage, Rational days, Map<String, String> attributes) {
    return price(rateClass, usage, days, attributes, Map.of());
  }

  /**
   * Prices one billing period with more volumes than the usage.
   *
   * @param volumes in {@link #unit()}, by a name in lower case such as {@code usage_irrigation}
   */
  public Quote price(
      String rateClass,
      Rational usage,
      Rational days,
      Map<String, String> attributes,
      Map<String, Rational> volumes) {
    return Pricing.quote(
        new AccountValues(rateClass(rateClass), usage, days, () -> days, attributes, volumes));
  }

  /**
   * Prices a period without dates: its days are those that the class states, or the normal ones.
   */
  public Quote price(String rateClass, Rational usage, Map<String, String> attributes) {
    return Pricing.quote(
        new AccountValues(
            rateClass(rateClass),
            usage,
            null,
            () -> Rational.of(normalDays()),
            attributes,
            Map.of()));
  }

  /** Returns whether a name, given in lower case, can reach the bill of a class. */
  public boolean uses(String rateClass, String name) {
    return inputsOf(rateClass).used.contains(name);
  }

  /** Returns the names, in lower case, that the bill of a class uses and has no part for. */
  public Set<String> needs(String rateClass) {
    return inputsOf(rateClass).needed;
  }

  /** Returns whether a class takes a value from an attribute of this name, given in lower case. */
  public boolean asksFor(String rateClass, String attribute) {
    return !rateClass(rateClass).suppliedBy(attribute).isEmpty();
  }

  /**
   * Returns whether an attribute would replace a part that the class calculates, rather than fill
   * in an input or replace a plain default.
   */
  public boolean calculates(String rateClass, String attribute, String value) {
    for (Symbol symbol : rateClass(rateClass).suppliedBy(Names.fold(attribute))) {
      if (symbol.part != null && !isDefault(symbol.part, value)) {
        return true;
      }
    }
    return false;
  }

  /** Returns each class as it was understood, with its faults. */
  public List<ClassReport> describe() {
    return classes.values().stream().map(rates -> new Inspection(rates.get()).report()).toList();
  }

  /** Fails unless the metadata can be used and at least one class can be billed. */
  public void check() {
    litersPerUnit();
    normalDays();
    winterMonths();
    effectiveDate();
    List<ClassReport> reports = describe();
    if (reports.stream().noneMatch(ClassReport::usable)) {
      throw new CisternException(
          reports.stream()
              .flatMap(report -> report.faults().stream())
              .findFirst()
              .orElse("Cannot use a tariff whose rate_structure has no class"));
    }
  }

  /** A number or a list of them; or a word such as a season, if another word replaces it. */
  private static boolean isDefault(Part part, String replacement) {
    if (part instanceof Part.Value value) {
      return value.inputs().isEmpty()
          || (value.formula().isName()
              && value.inputs().get(0).part == null
              && Rational.parse(replacement).isEmpty());
    }
    return part instanceof Part.Fault
        || (part instanceof Part.Items list
            && list.items().stream().allMatch(item -> isDefault(item, "0")));
  }

  private Inputs inputsOf(String rateClass) {
    return inputs.computeIfAbsent(
        rateClass,
        name -> {
          Inspection inspection = new Inspection(rateClass(name));
          return new Inputs(inspection.namesUsed(), Set.copyOf(inspection.namesNeeded()));
        });
  }

  private Optional<YamlNode> about(String key) {
    return Optional.ofNullable(metadata.get(key));
  }

  private RateClass rateClass(String name) {
    Supplier<RateClass> exact = classes.get(name);
    if (exact != null) {
      return exact.get();
    }
    Map<String, Supplier<RateClass>> alike =
        Maps.filterKeys(classes, name.strip()::equalsIgnoreCase);
    if (alike.size() != 1) {
      throw new CisternException(
          "Cannot find the class '" + name + "' in the tariff, which has " + classes.keySet());
    }
    return alike.values().iterator().next().get();
  }
}
