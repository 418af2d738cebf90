package io.cistern.billing.ledger;

import io.cistern.TimeRange;
import io.cistern.account.Account;
import io.cistern.account.Meter;
import io.cistern.billing.AvroValues;
import io.cistern.billing.Basis;
import io.cistern.billing.BasisCodec;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Decision;
import io.cistern.billing.Run;
import io.cistern.billing.Signature;
import io.cistern.billing.Totals;
import io.cistern.billing.Unbilled;
import io.cistern.datastream.AnnotationRef;
import io.cistern.formula.Rational;
import io.cistern.usage.Carried;
import io.cistern.usage.Flag;
import io.cistern.usage.Hold;
import io.cistern.usage.MeterSpan;
import io.cistern.usage.Read;
import io.cistern.usage.Rules;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the bills and runs of format 1, whose values follow one another without a schema. */
final class FormatOne {
  private static final List<Bill.Status> STATUSES =
      List.of(Bill.Status.BILLED, Bill.Status.ESTIMATED, Bill.Status.HELD, Bill.Status.WITHDRAWN);
  private static final List<Flag.Kind> FLAGS =
      List.of(
          Flag.Kind.MISSING,
          Flag.Kind.NOT_BELIEVED,
          Flag.Kind.IGNORED,
          Flag.Kind.REVERSE_FLOW,
          Flag.Kind.ROLLOVER,
          Flag.Kind.EXCHANGE);
  private static final List<String> THRESHOLDS =
      List.of(
          "max.missing.percent",
          "reverse.liters",
          "max.flow",
          "flow.seconds",
          "equal.spacings",
          "climbing.readings");

  private FormatOne() {}

  /** Reads a bill. A hold lacks its standing total, which only the bills before it give. */
  static Bill readBill(AvroValues.In in, String accountId, BillingPeriod period)
      throws IOException {
    Bill.Status status = STATUSES.get(in.count());
    BigDecimal liters = in.decimal();
    BigDecimal estimated = in.decimal();
    Optional<BigDecimal> total = in.optional(AvroValues.In::decimal);
    return new Bill(
        accountId,
        period,
        status,
        liters,
        estimated,
        total,
        total,
        in.count(),
        in.decimal(),
        status == Bill.Status.HELD ? Hold.Code.UNCODED.label() : "",
        in.text(),
        in.list(AvroValues.In::text),
        in.time(),
        BasisCodec.encode(
            AvroValues.decode(in.bytes(), basis -> readBasis(basis, period), () -> "it")),
        Bill.NOT_ISSUED);
  }

  static Run readRun(AvroValues.In in, long number, String token, BillingPeriod period)
      throws IOException {
    List<BillingPeriod> periods = in.list(key -> BillingPeriod.fromKey(key.text()));
    Instant asOf = in.time();
    return new Run(
        number,
        token,
        List.of(token),
        period,
        periods,
        asOf,
        in.truth(),
        new Totals(
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.decimal(),
            in.decimal(),
            in.decimal(),
            in.decimal(),
            in.decimal(),
            in.decimal()),
        in.list(of -> new Unbilled(of.text(), of.range(), of.decimal(), of.text())),
        new Decision(Decision.Kind.BILL, new Signature("", "")),
        asOf);
  }

  private static Basis readBasis(AvroValues.In in, BillingPeriod period) throws IOException {
    Account account =
        new Account(
            in.text(),
            in.text(),
            in.text(),
            in.text(),
            in.list(AvroValues.In::text),
            in.text(),
            in.text(),
            in.texts());
    Instant termsAsOf = in.time();
    Map<String, Integer> thresholds = new HashMap<>();
    for (String key : THRESHOLDS) {
      thresholds.put(key, in.count());
    }
    return new Basis(
        1,
        account,
        termsAsOf,
        Rules.of(thresholds),
        in.list(use -> readUse(use, period)),
        in.list(FormatOne::readPart),
        Optional.empty(),
        List.of());
  }

  private static Basis.Use readUse(AvroValues.In in, BillingPeriod period) throws IOException {
    Meter meter = Meter.parse(in.texts());
    TimeRange link = in.optional(AvroValues.In::range).orElse(TimeRange.ALL);
    return new Basis.Use(
        new MeterSpan(meter, link, period.range(), period.zone(), readEdge(in), readEdge(in)),
        in.decimal(),
        in.decimal(),
        in.count(),
        in.list(read -> new Read(read.time(), read.decimal(), false)),
        Carried.NONE,
        List.of(),
        in.list(flag -> new Flag(FLAGS.get(flag.count()), flag.time(), flag.time(), flag.count())),
        in.list(note -> new AnnotationRef(note.text(), note.count(), note.text())));
  }

  private static MeterSpan.Edge readEdge(AvroValues.In in) throws IOException {
    return in.truth()
        ? new MeterSpan.Edge(MeterSpan.Exchange.SAME_SENSOR, Duration.ZERO)
        : MeterSpan.Edge.PLAIN;
  }

  /** Its part was priced in the month of its middle day. */
  private static Basis.Part readPart(AvroValues.In in) throws IOException {
    long from = in.number();
    long to = in.number();
    return new Basis.Part(
        LocalDate.ofEpochDay(from),
        LocalDate.ofEpochDay(to),
        in.text(),
        LocalDate.ofEpochDay((from + to - 1) / 2).getMonthValue(),
        in.rational(),
        in.rational(),
        Rational.of(in.decimal()),
        in.list(line -> new Basis.Line(line.text(), line.decimal())));
  }
}
