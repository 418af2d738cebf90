package io.cistern.billing;

import io.cistern.CisternException;
import io.cistern.formula.Rational;
import io.cistern.tariff.Quote;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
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
  private static final int SCALE = 12;

  /**
   * A line of a price, or one tier of it.
   *
   * @param tier its number from 1, or 0 for what the line holds outside tiers
   * @param liters those in the tier
   */
  public record Charge(
      boolean proposed, String name, int tier, BigDecimal liters, BigDecimal amount) {}

  static Comparison of(Draft draft, Bill bill, Term proposal) {
    List<Charge> charges = new ArrayList<>();
    Optional<BigDecimal> proposed = Optional.empty();
    String reason = "";
    try {
      Service service = new Service(draft.period, draft.spans);
      Price price = Price.of(draft.account, service, List.of(proposal), bill.liters());
      proposed = Optional.of(price.total());
      draft.priced().shares().forEach(share -> addCharges(share, false, charges));
      price.shares().forEach(share -> addCharges(share, true, charges));
    } catch (CisternException e) {
      reason = String.valueOf(e.getMessage());
    }
    return new Comparison(
        bill.accountId(),
        draft.account.rateClass(),
        bill.liters(),
        bill.total().orElseThrow(),
        proposed,
        reason,
        charges);
  }

  private static void addCharges(Price.Share share, boolean proposed, List<Charge> charges) {
    Rational unit = share.term().tariff().litersPerUnit();
    for (Quote.Line line : share.quote().lines()) {
      Rational rest = line.amount();
      for (Quote.Tier tier : line.tiers()) {
        BigDecimal liters = scaled(share, tier.units().multiply(unit));
        charges.add(
            new Charge(proposed, tier.part(), tier.number(), liters, scaled(share, tier.amount())));
        rest = rest.subtract(tier.amount());
      }
      if (rest.signum() != 0) {
        charges.add(new Charge(proposed, line.name(), 0, BigDecimal.ZERO, scaled(share, rest)));
      }
    }
  }

  private static BigDecimal scaled(Price.Share share, Rational amount) {
    return share.scaled(amount).round(SCALE, RoundingMode.HALF_EVEN);
  }

  static void write(Wire.Out out, Comparison comparison) throws IOException {
    out.text(comparison.accountId);
    out.text(comparison.rateClass);
    out.decimal(comparison.liters);
    out.decimal(comparison.current);
    out.optional(comparison.proposed, Wire.Out::decimal);
    out.text(comparison.reason);
    out.list(
        comparison.charges,
        (to, charge) -> {
          to.truth(charge.proposed);
          to.text(charge.name);
          to.number(charge.tier);
          to.decimal(charge.liters);
          to.decimal(charge.amount);
        });
  }

  static Comparison read(Wire.In in) throws IOException {
    return new Comparison(
        in.text(),
        in.text(),
        in.decimal(),
        in.decimal(),
        in.optional(Wire.In::decimal),
        in.text(),
        in.list(of -> new Charge(of.truth(), of.text(), of.count(), of.decimal(), of.decimal())));
  }
}
