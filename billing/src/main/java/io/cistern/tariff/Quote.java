package io.cistern.tariff;

import io.cistern.formula.Rational;
import java.util.List;
import java.util.Optional;

/**
 * The price of one normal billing period, exact and unrounded.
 *
 * @param lines the charges, which add up to the amount exactly
 */
public record Quote(Rational amount, List<Line> lines) {
  /** Begins the name of the line for what a factor adds to others, as in {@code subtotal * 1.1}. */
  public static final String SUBTOTAL = "subtotal ";

  /**
   * One charge.
   *
   * @param tiers the tiers behind it, unused ones included. No tier stands under two lines
   */
  public record Line(String name, Rational amount, List<Tier> tiers) {}

  /**
   * The usage that fell into one tier, in the tariff's unit.
   *
   * @param part the tiered charge that it belongs to
   * @param number its position, from 1
   * @param to where it ends; empty for the last tier
   */
  public record Tier(
      String part,
      int number,
      Rational from,
      Optional<Rational> to,
      Rational units,
      Rational price) {
    public Rational amount() {
      return units.multiply(price);
    }
  }
}
