package io.cistern.billing.presentation;

import static io.cistern.billing.presentation.InvoiceText.money;
import static io.cistern.billing.presentation.InvoiceText.quantity;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.cistern.CisternException;
import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.billing.Basis;
import io.cistern.billing.Bill;
import io.cistern.formula.Rational;
import io.cistern.tariff.Tariff;
import io.cistern.usage.Flag;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an invoice's template may show of a bill, as text, truths, lists and maps. */
final class InvoiceFields {
  private static final int MAX_NOTES = 6;
  private static final int STANDARD_PAYMENT_DAYS = 30;
  private static final int MAX_PAYMENT_DAYS = 365;

  private final Explanation explanation;
  private final Bill bill;
  private final Basis basis;
  private final Account addressee;
  private final Optional<LocalDate> issued;
  private final Optional<Bill> replaced;

  /** The last version under which the bill was priced, unless it could not be priced again. */
  private final Optional<Tariff> tariff;

  /**
   * Gathers what an invoice needs beyond its bill.
   *
   * @param addressee the account as it is today
   * @param issued when the ledger took the bill; empty for a draft
   * @param replaced the revision before it
   */
  InvoiceFields(
      Explanation explanation,
      Account addressee,
      Optional<Instant> issued,
      Optional<Bill> replaced) {
    this.explanation = explanation;
    this.bill = explanation.bill();
    this.basis = explanation.basis();
    this.addressee = addressee;
    this.issued = issued.map(time -> LocalDate.ofInstant(time, explanation.bill().period().zone()));
    this.replaced = replaced;
    this.tariff =
        explanation.price().stream()
            .flatMap(price -> price.shares().stream())
            .map(share -> share.term().tariff())
            .reduce((earlier, later) -> later);
  }

  Map<String, Object> all() {
    boolean reversal = bill.status() == Bill.Status.CANCELLED;
    BigDecimal total = bill.total().orElseThrow();
    Optional<BigDecimal> earlierTotal = replaced.flatMap(Bill::total);
    BigDecimal adjustment = earlierTotal.map(total::subtract).orElse(bill.adjustment());
    BigDecimal rounding = reversal ? BigDecimal.ZERO : basis.rounding(total);
    Account terms = basis.account().on(bill.period().to().minusDays(1));
    // A reversal keeps the basis of the bill that it reverses, but charges for none of it.
    List<Basis.Use> uses = reversal ? List.of() : basis.uses();
    BigDecimal unmeasured = bill.liters().subtract(measuredLiters(uses));
    return ImmutableMap.<String, Object>builder()
        .put("utility", metadata("utility_name"))
        .put("utility_address", metadata("utility_address"))
        .put("currency", metadata("currency"))
        .put("payment_note", metadata("payment_note"))
        .put("number", bill.number().orElse(""))
        .put("issued", issued.map(InvoiceText::date).orElse(""))
        .put(
            "due_date",
            issued
                .filter(day -> total.signum() > 0)
                .map(day -> InvoiceText.date(day.plusDays(paymentDays())))
                .orElse(""))
        .put("account_id", bill.accountId())
        .put("name", addressee.name())
        .put("address", addressee.address())
        .put("email", addressee.email())
        .put("period", InvoiceText.days(bill.period().from(), bill.period().to()))
        .put("tariff", terms.tariff())
        .put("class", Wording.charge(Ascii.toLowerCase(terms.rateClass())))
        .put("revision", bill.revision())
        .put("total", money(reversal ? adjustment : total))
        .put("credit", (reversal ? adjustment : total).signum() < 0)
        .put("reversal", reversal)
        .put("revised", !reversal && bill.revision() > 1)
        .put("earlier_number", replaced.flatMap(Bill::number).orElse(""))
        .put("earlier_total", earlierTotal.map(InvoiceText::money).orElse(""))
        .put("adjustment", money(adjustment))
        .put("estimated", bill.status() == Bill.Status.ESTIMATED)
        .put("released", !reversal && basis.release().isPresent())
        .put("unit", tariff.map(Tariff::unit).orElse("litres"))
        .put("usage", usage(Rational.of(bill.liters())))
        .put("liters", InvoiceText.liters(Rational.of(bill.liters())))
        .put(
            "estimated_usage",
            bill.estimatedLiters().signum() == 0 ? "" : usage(Rational.of(bill.estimatedLiters())))
        .put("meters", Lists.transform(uses, this::meter))
        .put("unmeasured", unmeasured.signum() == 0 ? "" : usage(Rational.of(unmeasured)))
        .put("notes", notes(uses))
        .put(
            "chart",
            !uses.isEmpty() && uses.stream().allMatch(InvoiceFields::showsDays) ? chart() : "")
        .put("parts", reversal ? List.of() : Lists.transform(basis.parts(), this::part))
        .put(
            "extras",
            reversal
                ? List.of()
                : Lists.transform(
                    basis.extras(),
                    extra -> InvoiceLines.lumpSum(Wording.charge(extra.name()), extra.amount())))
        .put("rounding", rounding.signum() == 0 ? "" : money(rounding))
        .put("readings_until", time(bill.asOf()))
        .buildOrThrow();
  }

  private static BigDecimal measuredLiters(List<Basis.Use> uses) {
    return uses.stream()
        .filter(use -> use.source().meter().isDelivery())
        .map(Basis.Use::liters)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private int paymentDays() {
    String text = metadata("payment_days");
    Integer days = text.isEmpty() ? Integer.valueOf(STANDARD_PAYMENT_DAYS) : Ints.tryParse(text);
    if (days == null || days < 0 || days > MAX_PAYMENT_DAYS) {
      throw new CisternException(
          "Cannot invoice %s: its tariff's payment_days is '%s', not a whole number from 0 to %d. Correct the tariff, and bill with current terms"
              .formatted(bill.accountId(), text, MAX_PAYMENT_DAYS));
    }
    return days;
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
                        quantity(Rational.of(read.value())),
                        "note",
                        time(read.time()) + (read.interpolated() ? ", estimated" : "")));
    // The line for water that was not measured is only of the meters that deliver it.
    Rational used =
        Rational.of(
            use.source().meter().isDelivery() ? use.liters() : use.liters().add(use.estimated()));
    return Map.of(
        "sensor_id",
        use.source().meter().sensorId(),
        "kind",
        describe(use),
        "ends",
        ends,
        "usage",
        usage(used),
        "liters",
        InvoiceText.liters(used));
  }

  private List<String> notes(List<Basis.Use> uses) {
    List<String> notes = new ArrayList<>();
    for (Basis.Use use : uses) {
      String sensor = "Meter " + use.source().meter().sensorId() + ": ";
      if (!use.annotations().isEmpty()) {
        notes.add(sensor + "some readings were corrected by our office");
      }
      use.flags().forEach(flag -> notes.add(sensor + describe(flag)));
    }
    if (notes.size() > MAX_NOTES) {
      String rest = "And " + (notes.size() - MAX_NOTES) + " more such notes";
      notes.subList(MAX_NOTES, notes.size()).clear();
      notes.add(rest);
    }
    return notes;
  }

  private String describe(Flag flag) {
    String what =
        switch (flag.kind()) {
          case MISSING -> "readings are missing";
          case NOT_BELIEVED, IGNORED -> "faulty readings were left out";
          case REVERSE_FLOW, NETTED -> "water that flowed back was taken off";
          case ROLLOVER -> "the dial passed its highest number and started again";
          case EXCHANGE -> "the meter was replaced";
          case MAYBE_NEW_METER -> "the meter may have been replaced";
          case CATCH_UP, LIKELY_CATCH_UP, MAYBE_LATE -> "some water was reported late";
          case SOURCE_ESTIMATE, INTERPOLATED -> "the reading is an estimate";
          case UNCONFIRMED -> "the last reading is unusually high, and not yet confirmed";
          case IDLE -> "it has reported no water, which later readings will confirm or correct";
          case FEW_READINGS -> "it has sent only a few readings";
          case HIGH -> "far more water than usual was used";
          case ZERO -> "no water was used";
        };
    String from = InvoiceText.date(LocalDate.ofInstant(flag.from(), bill.period().zone()));
    String to = InvoiceText.date(LocalDate.ofInstant(flag.to(), bill.period().zone()));
    return what + " (" + (from.equals(to) ? from : from + " to " + to) + ")";
  }

  /** A dial that is read once a month says nothing of single days. */
  private static boolean showsDays(Basis.Use use) {
    TimeRange span = use.source().span();
    return 2L * use.readings() >= Duration.between(span.from(), span.to()).toDays();
  }

  private String chart() {
    List<Explanation.Day> days =
        Lists.transform(
            explanation.days(),
            day ->
                new Explanation.Day(
                    day.date(),
                    day.measured().setScale(0, RoundingMode.HALF_UP),
                    day.estimated().setScale(0, RoundingMode.HALF_UP)));
    return days.isEmpty() ? "" : DailyBars.svg(days);
  }

  private Map<String, Object> part(Basis.Part part) {
    return Map.of(
        "prorated", basis.parts().size() > 1 || !part.factor().equals(Rational.ONE),
        "period", InvoiceText.days(part.from(), part.to()),
        "usage", usage(part.liters()),
        "liters", InvoiceText.liters(part.liters()),
        "days", quantity(part.days()),
        "lines",
            InvoiceLines.of(
                part, explanation.shareOf(part), basis.account().on(part.from()).rateClass()));
  }

  private static String describe(Basis.Use use) {
    Meter meter = use.source().meter();
    String role =
        meter.role().equals(Meter.MAIN)
            ? ""
            : meter.isDelivery()
                ? Wording.charge(meter.role()) + ". "
                : "Part of the main meter's water. ";
    if (!meter.isRegister()) {
      return role + "Sum of " + quantity(Rational.of(use.readings())) + " readings";
    }
    boolean plain = meter.multiplier().compareTo(BigDecimal.ONE) == 0;
    return role
        + "Dial"
        + (meter.unit().isEmpty() ? "" : " in " + meter.unit())
        + (plain ? "" : ", times " + meter.multiplier().toPlainString());
  }

  private String usage(Rational liters) {
    return tariff
        .map(priced -> quantity(liters.divide(priced.litersPerUnit())))
        .orElseGet(() -> InvoiceText.liters(liters));
  }

  private String metadata(String key) {
    return tariff.flatMap(priced -> priced.metadata(key)).orElse("");
  }

  private String time(Instant time) {
    return InvoiceText.time(time, bill.period().zone());
  }
}
