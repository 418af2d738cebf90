package io.cistern.billing;

import io.cistern.TimeRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a task tells the run about a page of accounts.
 *
 * @param served the sensors that the accounts have, and when
 * @param strays the rows of the period that runs wrote and never committed
 * @param settled false if what it learnt could change the bills of another page
 */
record Report(
    List<Outcome> outcomes,
    List<Served> served,
    List<Stray> strays,
    List<Comparison> comparisons,
    boolean settled) {
  /**
   * A bill as it now stands.
   *
   * @param written whether the run has a row for it
   */
  record Outcome(Bill bill, boolean written) {}

  /** A sensor, by its key, and when an account has it: empty for all of the period. */
  record Served(String sensorKey, Optional<TimeRange> span) {}

  record Stray(String accountId, String token) {}

  static Report empty(boolean settled) {
    return new Report(
        new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), settled);
  }

  static Report fromBytes(byte[] bytes) {
    return Wire.decode(
        bytes,
        in ->
            new Report(
                in.list(
                    of ->
                        new Outcome(
                            BillCodec.read(of, of.text(), BillingPeriod.fromKey(of.text())),
                            of.truth())),
                in.list(of -> new Served(of.text(), of.optional(Wire.In::range))),
                in.list(of -> new Stray(of.text(), of.text())),
                in.list(Comparison::read),
                in.truth()),
        () -> "the output of a billing task");
  }

  byte[] toBytes() {
    return Wire.encode(this, Report::write);
  }

  private static void write(Wire.Out out, Report report) throws IOException {
    out.list(
        report.outcomes,
        (to, outcome) -> {
          to.text(outcome.bill.accountId());
          to.text(outcome.bill.period().key());
          BillCodec.write(to, outcome.bill);
          to.truth(outcome.written);
        });
    out.list(
        report.served,
        (to, served) -> {
          to.text(served.sensorKey);
          to.optional(served.span, Wire.Out::range);
        });
    out.list(
        report.strays,
        (to, stray) -> {
          to.text(stray.accountId);
          to.text(stray.token);
        });
    out.list(report.comparisons, Comparison::write);
    out.truth(report.settled);
  }
}
