package io.cistern.billing.run;

import io.cistern.CisternException;
import io.cistern.billing.AvroValues;
import io.cistern.billing.Bill;
import io.cistern.billing.Comparison;
import io.cistern.billing.calculation.Calculation;
import io.cistern.billing.price.Price;
import io.cistern.billing.price.TariffTerm;
import io.cistern.formula.Rational;
import io.cistern.tariff.Quote;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Prices a bill under a proposed tariff too. */
final class ProposalPrices {
  private static final int SCALE = 12;

  private ProposalPrices() {}

  static Comparison of(
      Calculation calculation, Bill bill, TariffTerm proposal, Predicate<String> replaced) {
    List<Comparison.Charge> charges = new ArrayList<>();
    Optional<BigDecimal> proposed = Optional.empty();
    String reason = "";
    try {
      Price price = calculation.priceWith(proposal, replaced);
      proposed = Optional.of(price.total());
      calculation.price().shares().forEach(share -> addCharges(share, false, charges));
      price.shares().forEach(share -> addCharges(share, true, charges));
    } catch (CisternException e) {
      reason = String.valueOf(e.getMessage());
    }
    return new Comparison(
        bill.accountId(),
        calculation.account().rateClass(),
        bill.liters(),
        calculation.price().total(),
        proposed,
        reason,
        charges);
  }

  private static void addCharges(
      Price.Share share, boolean proposed, List<Comparison.Charge> charges) {
    Rational unit = share.term().tariff().litersPerUnit();
    for (Quote.Line line : share.quote().lines()) {
      Rational rest = line.amount();
      for (Quote.Tier tier : line.tiers()) {
        BigDecimal liters = scaled(share, tier.units().multiply(unit));
        charges.add(
            new Comparison.Charge(
                proposed, tier.part(), tier.number(), liters, scaled(share, tier.amount())));
        rest = rest.subtract(tier.amount());
      }
      if (rest.signum() != 0) {
        charges.add(
            new Comparison.Charge(proposed, line.name(), 0, BigDecimal.ZERO, scaled(share, rest)));
      }
    }
  }

  private static BigDecimal scaled(Price.Share share, Rational amount) {
    return share.scaled(amount).round(SCALE, RoundingMode.HALF_EVEN);
  }

  static void write(AvroValues.Out out, Comparison comparison) throws IOException {
    out.text(comparison.accountId());
    out.text(comparison.rateClass());
    out.decimal(comparison.liters());
    out.decimal(comparison.current());
    out.optional(comparison.proposed(), AvroValues.Out::decimal);
    out.text(comparison.reason());
    out.list(
        comparison.charges(),
        (to, charge) -> {
          to.truth(charge.proposed());
          to.text(charge.name());
          to.number(charge.tier());
          to.decimal(charge.liters());
          to.decimal(charge.amount());
        });
  }

  static Comparison read(AvroValues.In in) throws IOException {
    return new Comparison(
        in.text(),
        in.text(),
        in.decimal(),
        in.decimal(),
        in.optional(AvroValues.In::decimal),
        in.text(),
        in.list(
            of ->
                new Comparison.Charge(
                    of.truth(), of.text(), of.count(), of.decimal(), of.decimal())));
  }
}
