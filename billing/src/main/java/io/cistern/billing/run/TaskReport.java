package io.cistern.billing.run;

import io.cistern.TimeRange;
import io.cistern.billing.AvroValues;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Comparison;
import io.cistern.billing.Uncovered;
import io.cistern.billing.ledger.BillCodec;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a task tells the run about a page of accounts.
 *
 * @param token what marks the rows that it wrote
 * @param served the sensors that the accounts have, and when
 * @param strays the rows of the period that runs wrote and never committed
 * @param settled false if what it learnt could change the bills of another page
 */
public record TaskReport(
    String token,
    List<Outcome> outcomes,
    List<Served> served,
    List<Stray> strays,
    List<Comparison> comparisons,
    List<Uncovered> uncovered,
    boolean settled) {
  /**
   * A bill as it now stands.
   *
   * @param written whether the run has a row for it
   * @param atStake for a hold, a guess at the money that it keeps from being billed
   */
  record Outcome(Bill bill, boolean written, BigDecimal atStake) {
    /**
     * When a hold is lifted and nothing has changed, the standing bill is written but is not new.
     */
    boolean isNew() {
      return written && bill.run() == Bill.NOT_ISSUED;
    }
  }

  /** A sensor, by its key, and when an account has it: empty for all of the period. */
  record Served(String sensorKey, Optional<TimeRange> span) {}

  record Stray(String accountId, String token) {}

  static TaskReport empty(String token, boolean settled) {
    return new TaskReport(
        token,
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        settled);
  }

  static TaskReport fromBytes(byte[] bytes) {
    return AvroValues.decode(
        bytes,
        in ->
            new TaskReport(
                in.text(),
                in.list(
                    of ->
                        new Outcome(
                            BillCodec.decode(
                                    of.text(), BillingPeriod.fromKey(of.text()), of.bytes())
                                .madeIn(of.number()),
                            of.truth(),
                            of.decimal())),
                in.list(of -> new Served(of.text(), of.optional(AvroValues.In::range))),
                in.list(of -> new Stray(of.text(), of.text())),
                in.list(ProposalPrices::read),
                in.list(of -> new Uncovered(of.range(), 1, of.text())),
                in.truth()),
        () -> "the output of a billing task");
  }

  List<Bill> written() {
    return outcomes.stream().filter(Outcome::written).map(Outcome::bill).toList();
  }

  byte[] toBytes() {
    return AvroValues.encode(this, TaskReport::write);
  }

  private static void write(AvroValues.Out out, TaskReport report) throws IOException {
    out.text(report.token);
    out.list(
        report.outcomes,
        (to, outcome) -> {
          to.text(outcome.bill.accountId());
          to.text(outcome.bill.period().key());
          to.bytes(BillCodec.encode(outcome.bill));
          to.number(outcome.bill.run());
          to.truth(outcome.written);
          to.decimal(outcome.atStake);
        });
    out.list(
        report.served,
        (to, served) -> {
          to.text(served.sensorKey);
          to.optional(served.span, AvroValues.Out::range);
        });
    out.list(
        report.strays,
        (to, stray) -> {
          to.text(stray.accountId);
          to.text(stray.token);
        });
    out.list(report.comparisons, ProposalPrices::write);
    out.list(
        report.uncovered,
        (to, days) -> {
          to.range(days.time());
          to.text(days.example());
        });
    out.truth(report.settled);
  }
}
