package io.cistern.billing;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/**
 * One account's bill beside its price under a proposed tariff.
 *
 * @param proposed empty if the proposal cannot price the account
 * @param reason why it cannot, or empty
 * @param charges what makes up both prices, exactly
 */
public record Comparison(
    String accountId,
    String rateClass,
    BigDecimal liters,
    BigDecimal current,
    Optional<BigDecimal> proposed,
    String reason,
    List<Charge> charges) {

  /**
   * A line of a price, or one tier of it.
   *
   * @param tier its number from 1, or 0 for what the line holds outside tiers
   * @param liters those in the tier
   */
  public record Charge(
      boolean proposed, String name, int tier, BigDecimal liters, BigDecimal amount) {}
}
