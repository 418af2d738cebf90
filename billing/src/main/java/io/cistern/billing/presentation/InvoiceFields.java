package io.cistern.billing.presentation;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.billing.Amounts;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.billing.price.Price;
import io.cistern.formula.Rational;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What an invoice's template may show of a bill, as text, truths, lists and maps. */
final class InvoiceFields {
  private static final int MAX_NOTES = 6;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

  private final Explanation explanation;
  private final Bill bill;
  private final Basis basis;

  private InvoiceFields(Explanation explanation) {
    this.explanation = explanation;
    this.bill = explanation.bill();
    this.basis = explanation.basis();
  }

  static Map<String, Object> of(Explanation explanation) {
    Invoice.check(explanation.bill());
    return new InvoiceFields(explanation).all();
  }

  private Map<String, Object> all() {
    Account account = basis.account();
    BigDecimal total = bill.total().orElseThrow();
    BigDecimal rounding = basis.rounding(total);
    return ImmutableMap.<String, Object>builder()
        .put("utility", metadata("utility_name"))
        .put("currency", metadata("currency"))
        .put("account_id", account.id())
        .put(
            "billed_to",
            Stream.of(account.name(), account.address(), account.email())
                .filter(line -> !line.isEmpty())
                .toList())
        .put("period", Wording.days(bill.period().from(), bill.period().to()))
        .put("tariff", account.tariff())
        .put("class", account.rateClass())
        .put("revision", bill.revision())
        .put("total", money(total))
        .put("estimated", bill.status() == Bill.Status.ESTIMATED)
        .put("liters", grouped(bill.liters()))
        .put("estimated_liters", grouped(bill.estimatedLiters()))
        .put("revised", bill.revision() > 1)
        .put("earlier_total", money(total.subtract(bill.adjustment())))
        .put("adjustment", money(bill.adjustment()))
        .put("meters", Lists.transform(basis.uses(), this::meter))
        .put("notes", notes())
        .put("chart", explanation.days().isEmpty() ? "" : DailyBars.svg(explanation.days()))
        .put("parts", Lists.transform(basis.parts(), this::part))
        .put("released", basis.release().isPresent())
        .put(
            "extras",
            Lists.transform(
                basis.extras(),
                extra ->
                    Map.of("label", Wording.charge(extra.name()), "amount", money(extra.amount()))))
        .put("rounding", rounding.signum() == 0 ? "" : money(rounding))
        .put("readings_until", time(bill.asOf()))
        .buildOrThrow();
  }

  private Map<String, Object> meter(Basis.Use use) {
    TimeRange span = use.source().span();
    List<Map<String, String>> ends =
        use.boundaries().isEmpty()
            ? Lists.transform(
                List.of(span.from(), span.to()), end -> Map.of("text", time(end), "note", ""))
            : Lists.transform(
                use.boundaries(),
                read ->
                    Map.of(
                        "text",
                        grouped(read.value()),
                        "note",
                        time(read.time()) + (read.interpolated() ? ", estimated" : "")));
    return Map.of(
        "sensor_id",
        use.source().meter().sensorId(),
        "kind",
        describe(use),
        "ends",
        ends,
        "liters",
        grouped(use.liters()));
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    for (Basis.Use use : basis.uses()) {
      String sensor = use.source().meter().sensorId() + ": ";
      use.annotations().forEach(note -> notes.add(sensor + "corrected by annotation " + note.id()));
      use.flags().forEach(flag -> notes.add(sensor + flag.describe(bill.period().zone())));
    }
    if (notes.size() > MAX_NOTES) {
      String rest = "And " + (notes.size() - MAX_NOTES) + " more such notes";
      notes.subList(MAX_NOTES, notes.size()).clear();
      notes.add(rest);
    }
    return notes;
  }

  private Map<String, Object> part(Basis.Part part) {
    Optional<Price.Share> share = explanation.shareOf(part);
    List<Map<String, Object>> lines = new ArrayList<>();
    for (Basis.Line line : part.lines()) {
      List<String> tiers =
          share.stream()
              .flatMap(
                  one ->
                      one.quote().lines().get(lines.size()).tiers().stream()
                          .filter(tier -> tier.units().signum() != 0)
                          .map(tier -> Wording.tier(one, tier)))
              .toList();
      lines.add(
          Map.of(
              "label",
              Wording.charge(line.name()),
              "tiers",
              tiers,
              "amount",
              money(line.amount())));
    }
    return Map.of(
        "prorated", basis.parts().size() > 1 || !part.factor().equals(Rational.ONE),
        "period", Wording.days(part.from(), part.to()),
        "liters", grouped(Amounts.liters(part.liters())),
        "days", Wording.number(part.days()),
        "factor", Wording.number(part.factor()),
        "lines", lines);
  }

  private static String describe(Basis.Use use) {
    Meter meter = use.source().meter();
    if (!meter.isRegister()) {
      return "Sum of " + grouped(BigDecimal.valueOf(use.readings())) + " readings";
    }
    boolean plain = meter.multiplier().compareTo(BigDecimal.ONE) == 0;
    return "Register"
        + (meter.unit().isEmpty() ? "" : " in " + meter.unit())
        + (plain ? "" : ", times " + grouped(meter.multiplier()));
  }

  private String metadata(String key) {
    return explanation.price().stream()
        .flatMap(price -> price.shares().stream())
        .flatMap(share -> share.term().tariff().metadata(key).stream())
        .findFirst()
        .orElse("");
  }

  private String time(Instant time) {
    return TIME.format(time.atZone(bill.period().zone()));
  }

  private static String money(BigDecimal amount) {
    return String.format(Locale.ROOT, "%,.2f", amount);
  }

  private static String grouped(BigDecimal number) {
    return String.format(Locale.ROOT, "%,." + Amounts.trim(number).scale() + "f", number);
  }
}
