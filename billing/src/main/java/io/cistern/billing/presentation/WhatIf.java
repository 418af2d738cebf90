package io.cistern.billing.presentation;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.cistern.Cursor;
import io.cistern.billing.Amounts;
import io.cistern.billing.Comparison;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a proposed tariff would have done to a period's revenue, over the accounts it can price. */
public final class WhatIf {
  /** The charge under which a class's totals stand. They are sums of bills rounded to the cent. */
  public static final String TOTAL = "total";

  /**
   * The revenue of one class from one charge or tier.
   *
   * @param tier its number from 1, or 0 if it is not a tier
   */
  public record Revenue(
      String rateClass,
      String charge,
      int tier,
      BigDecimal currentLiters,
      BigDecimal proposedLiters,
      BigDecimal current,
      BigDecimal proposed) {
    private Revenue plus(Revenue other) {
      return new Revenue(
          rateClass,
          charge,
          tier,
          currentLiters.add(other.currentLiters),
          proposedLiters.add(other.proposedLiters),
          current.add(other.current),
          proposed.add(other.proposed));
    }

    private Revenue rounded() {
      return new Revenue(
          rateClass,
          charge,
          tier,
          Amounts.trim(currentLiters.setScale(3, RoundingMode.HALF_UP)),
          Amounts.trim(proposedLiters.setScale(3, RoundingMode.HALF_UP)),
          current.setScale(2, RoundingMode.HALF_UP),
          proposed.setScale(2, RoundingMode.HALF_UP));
    }
  }

  private record Place(String rateClass, boolean total, String charge, int tier) {}

  private final SortedMap<Place, Revenue> revenue =
      new TreeMap<>(
          Comparator.comparing(Place::rateClass)
              .thenComparing(Place::total)
              .thenComparing(Place::charge)
              .thenComparingInt(Place::tier));
  private final Multiset<Integer> directions = HashMultiset.create();
  private BigDecimal current = Amounts.NO_MONEY;
  private BigDecimal proposed = Amounts.NO_MONEY;
  private int unpriced;

  /** Sums comparisons up, and closes them. */
  public WhatIf(Cursor<Comparison> comparisons) {
    comparisons.forEach(this::add);
  }

  /** Returns each class's charges and tiers, and then its {@link #TOTAL}. */
  public List<Revenue> revenue() {
    return revenue.values().stream().map(Revenue::rounded).toList();
  }

  public BigDecimal current() {
    return current;
  }

  public BigDecimal proposed() {
    return proposed;
  }

  public int payingMore() {
    return directions.count(1);
  }

  public int payingLess() {
    return directions.count(-1);
  }

  public int payingTheSame() {
    return directions.count(0);
  }

  /** Returns how many accounts the proposal cannot price. They are in no other figure. */
  public int unpriced() {
    return unpriced;
  }

  private void add(Comparison one) {
    if (one.proposed().isEmpty()) {
      unpriced++;
      return;
    }
    BigDecimal total = one.proposed().get();
    current = current.add(one.current());
    proposed = proposed.add(total);
    directions.add(total.compareTo(one.current()));
    String name = one.rateClass();
    merge(true, new Revenue(name, TOTAL, 0, one.liters(), one.liters(), one.current(), total));
    BigDecimal none = BigDecimal.ZERO;
    for (Comparison.Charge of : one.charges()) {
      merge(
          false,
          of.proposed()
              ? new Revenue(name, of.name(), of.tier(), none, of.liters(), none, of.amount())
              : new Revenue(name, of.name(), of.tier(), of.liters(), none, of.amount(), none));
    }
  }

  private void merge(boolean total, Revenue more) {
    revenue.merge(new Place(more.rateClass, total, more.charge, more.tier), more, Revenue::plus);
  }
}
