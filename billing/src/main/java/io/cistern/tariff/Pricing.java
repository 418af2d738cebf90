package io.cistern.tariff;

import io.cistern.formula.Rational;
import java.util.ArrayList;
import java.util.List;

/** Turns a class's {@code bill} into a quote, with a line for each term and its tiers under it. */
final class Pricing {
  private Pricing() {}

  static Quote quote(AccountValues account) {
    RateClass rates = account.rates;
    if (account.usage.signum() < 0) {
      throw rates.refusal("the usage is negative: " + account.usage);
    }
    PartEvaluator parts = new PartEvaluator(account);
    try {
      if (account.attribute(rates.bill) == null
          && parts.withPart(rates.bill, part -> part) instanceof Part.Total total) {
        return parts.withPart(rates.bill, part -> itemize(total.charges(), parts));
      }
      Rational amount = parts.number(rates.bill);
      return new Quote(
          amount, List.of(new Quote.Line(RateClass.BILL, amount, List.copyOf(parts.tiers()))));
    } catch (ArithmeticException e) {
      throw rates.refusal(parts.current().name + " fails: " + e.getMessage());
    }
  }

  private static Quote itemize(List<Part.Charge> charges, PartEvaluator parts) {
    List<Quote.Line> lines = new ArrayList<>(charges.size());
    List<Quote.Line> firstToNeedTier = new ArrayList<>();
    Rational total = Rational.ZERO;
    for (Part.Charge charge : charges) {
      Rational value = parts.number(charge.value());
      Rational amount = charge.subtracted() ? value.negate() : value;
      // Of 1.05 * (a + b), the lines a and b stand already, so this one is what the factor adds.
      for (Quote.Line inner : lines.subList(lines.size() - charge.contained(), lines.size())) {
        amount = amount.subtract(inner.amount());
      }
      Quote.Line line = new Quote.Line(charge.name(), amount, new ArrayList<>());
      lines.add(line);
      total = total.add(amount);
      while (firstToNeedTier.size() < parts.tiers().size()) {
        firstToNeedTier.add(line);
      }
    }
    for (int i = 0; i < firstToNeedTier.size(); i++) {
      Quote.Tier tier = parts.tiers().get(i);
      lineOf(tier, lines, firstToNeedTier.get(i)).tiers().add(tier);
    }
    return new Quote(total, lines);
  }

  /** A tier stands under the line of its own charge, or else under the first that needed it. */
  private static Quote.Line lineOf(Quote.Tier tier, List<Quote.Line> lines, Quote.Line first) {
    for (Quote.Line line : lines) {
      if (line.name().equals(tier.part())) {
        return line;
      }
    }
    return first;
  }
}
