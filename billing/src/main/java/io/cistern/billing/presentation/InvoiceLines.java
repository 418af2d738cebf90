package io.cistern.billing.presentation;

import static io.cistern.billing.presentation.InvoiceText.money;
import static io.cistern.billing.presentation.InvoiceText.price;
import static io.cistern.billing.presentation.InvoiceText.quantity;

import io.cistern.billing.Amounts;
import io.cistern.billing.Basis;
import io.cistern.billing.price.LineRates;
import io.cistern.billing.price.Price;
import io.cistern.formula.Rational;
import io.cistern.tariff.Quote;
import io.cistern.tariff.Tariff;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The charges of one part of a bill, each with its label, quantity and price. */
final class InvoiceLines {
  /** Tells a charge's name from a formula that a tariff has put straight into its bill. */
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  private static final Map<String, String> LABELS =
      Map.of("commodity_charge", "Water used", "bill", "Water service");
  private static final Map<Integer, String> PERIODS =
      Map.of(30, "month", 91, "quarter", 365, "year");

  private final Price.Share share;
  private final Tariff tariff;
  private final LineRates rates;

  private InvoiceLines(Price.Share share, String rateClass) {
    this.share = share;
    this.tariff = share.term().tariff();
    this.rates = new LineRates(share, rateClass);
  }

  /** Returns the lines of a part. If it could not be priced again, they have only their amounts. */
  static List<Map<String, Object>> of(
      Basis.Part part, Optional<Price.Share> share, String rateClass) {
    Optional<InvoiceLines> priced = share.map(one -> new InvoiceLines(one, rateClass));
    List<Map<String, Object>> lines = new ArrayList<>();
    for (Basis.Line line : part.lines()) {
      lines.add(
          priced
              .map(one -> one.line(lines.size(), line))
              .orElseGet(() -> lumpSum(plainLabel(line, Optional.empty()), line.amount())));
    }
    return lines;
  }

  static Map<String, Object> lumpSum(String label, BigDecimal amount) {
    return row(label, "1", money(amount), amount, List.of());
  }

  private Map<String, Object> line(int position, Basis.Line line) {
    Quote.Line quoted = share.quote().lines().get(position);
    List<Quote.Tier> tiers =
        quoted.tiers().stream().filter(tier -> tier.units().signum() != 0).toList();
    if (!tiers.isEmpty() && total(tiers, Quote.Tier::amount).equals(quoted.amount())) {
      boolean oneCharge = tiers.stream().map(Quote.Tier::part).distinct().count() == 1;
      return row(
          label(line, Optional.empty()),
          oneCharge ? volume(share.scaled(total(tiers, Quote.Tier::units))) : "",
          "",
          line.amount(),
          tierRows(tiers));
    }
    Optional<LineRates.Rate> found = rates.of(position);
    String label = label(line, found);
    if (found.isEmpty()) {
      return lumpSum(label, line.amount());
    }
    LineRates.Rate rate = found.get();
    return switch (rate.measure()) {
      case PERIODS ->
          row(label, periods(rate.quantity()), price(rate.price()), line.amount(), List.of());
      case VOLUME ->
          row(label, volume(rate.quantity()), price(rate.price()), line.amount(), List.of());
      case MONEY ->
          row(
              label,
              money(Amounts.cents(rate.quantity())),
              quantity(rate.price().multiply(Rational.of(100))) + "%",
              line.amount(),
              List.of());
    };
  }

  /** The running sum is what is rounded, so that the tiers add up to their line to the cent. */
  private List<Map<String, Object>> tierRows(List<Quote.Tier> tiers) {
    List<Map<String, Object>> rows = new ArrayList<>();
    Rational before = Rational.ZERO;
    for (Quote.Tier tier : tiers) {
      Rational after = before.add(share.scaled(tier.amount()));
      String from = quantity(share.scaled(tier.from()));
      String range =
          tier.to()
              .map(to -> from + " to " + volume(share.scaled(to)))
              .orElse("over " + from + " " + tariff.unit());
      rows.add(
          row(
              "Tier " + tier.number() + ", " + range,
              volume(share.scaled(tier.units())),
              price(tier.price()),
              Amounts.cents(after).subtract(Amounts.cents(before)),
              List.of()));
      before = after;
    }
    return rows;
  }

  private String label(Basis.Line line, Optional<LineRates.Rate> rate) {
    String name = line.name().startsWith(Quote.SUBTOTAL) ? Quote.SUBTOTAL.strip() : line.name();
    return tariff.metadata("label_" + name).orElseGet(() -> plainLabel(line, rate));
  }

  private static String plainLabel(Basis.Line line, Optional<LineRates.Rate> rate) {
    if (NAME.matcher(line.name()).matches()) {
      return LABELS.getOrDefault(line.name(), Wording.charge(line.name()));
    } else if (line.amount().signum() < 0) {
      return "Discount";
    } else if (line.name().startsWith(Quote.SUBTOTAL)) {
      return "Surcharge";
    }
    return rate.map(
            one ->
                switch (one.measure()) {
                  case PERIODS -> "Fixed charge";
                  case VOLUME -> "Water used";
                  case MONEY -> "Surcharge";
                })
        .orElse("Other charge");
  }

  private String volume(Rational units) {
    return quantity(units) + " " + tariff.unit();
  }

  private String periods(Rational count) {
    return quantity(count)
        + " "
        + PERIODS.getOrDefault(tariff.normalDays(), "period")
        + (count.compareTo(Rational.ONE) > 0 ? "s" : "");
  }

  private static Rational total(List<Quote.Tier> tiers, Function<Quote.Tier, Rational> of) {
    return tiers.stream().map(of).reduce(Rational.ZERO, Rational::add);
  }

  private static Map<String, Object> row(
      String label,
      String quantity,
      String price,
      BigDecimal amount,
      List<Map<String, Object>> tiers) {
    return Map.of(
        "label",
        label,
        "quantity",
        quantity,
        "price",
        price,
        "amount",
        money(amount),
        "tiers",
        tiers);
  }
}
