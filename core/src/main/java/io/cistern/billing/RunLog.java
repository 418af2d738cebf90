package io.cistern.billing;

import io.cistern.account.Kept;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The BILL_RUNS collection. Putting a run's row, if its number is free, is what commits it. */
final class RunLog {
  static final String CONTAINER = "BILL_RUNS";

  private static final Schema SCHEMA =
      Schema.keyed(
          Column.of("number", ColumnType.LONG),
          Column.of("run", ColumnType.STRING),
          Column.of("period", ColumnType.STRING),
          Column.of("detail", ColumnType.BLOB));

  private final Store store;

  RunLog(Store store) {
    this.store = store;
  }

  List<Run> all() {
    return Kept.find(store, CONTAINER, Optional.empty())
        .map(rows -> rows.scan(KeyRange.ALL).map(RunLog::read).toList())
        .orElse(List.of());
  }

  /** Records the run unless its number is taken, and returns the run that has the number now. */
  Run claim(Run run) {
    RowCollection<Row> rows = Kept.put(store, CONTAINER, SCHEMA);
    Row row = SCHEMA.row(run.number(), run.token(), run.period().key(), encode(run));
    // After a lost reply the put may be reported as refused, so the stored row decides.
    return rows.putIfAbsent(row) ? run : read(rows.get(run.number()).orElseThrow());
  }

  static byte[] encode(Run run) {
    return Wire.encode(run, RunLog::write);
  }

  private static void write(Wire.Out out, Run run) throws IOException {
    out.list(run.periods(), (to, period) -> to.text(period.key()));
    out.time(run.asOf());
    out.truth(run.chosen());
    Totals totals = run.totals();
    for (long count :
        List.of(
            totals.billed(),
            totals.estimated(),
            totals.held(),
            totals.issued(),
            totals.revised(),
            totals.unbilledSensors())) {
      out.number(count);
    }
    for (BigDecimal amount :
        List.of(
            totals.billedLiters(),
            totals.estimatedLiters(),
            totals.heldLiters(),
            totals.unbilledLiters(),
            totals.amount(),
            totals.adjustments())) {
      out.decimal(amount);
    }
    out.list(
        run.unbilled(),
        (to, water) -> {
          to.text(water.sensorId());
          to.range(water.span());
          to.decimal(water.liters());
          to.text(water.note());
        });
  }

  private static Run read(Row row) {
    long number = row.require("number", Long.class);
    return Wire.decode(
        row.require("detail", byte[].class),
        in ->
            new Run(
                number,
                row.require("run", String.class),
                BillingPeriod.fromKey(row.require("period", String.class)),
                in.list(period -> BillingPeriod.fromKey(period.text())),
                in.time(),
                in.truth(),
                readTotals(in),
                in.list(of -> new Unbilled(of.text(), of.range(), of.decimal(), of.text()))),
        () -> "the bill run " + number);
  }

  private static Totals readTotals(Wire.In in) throws IOException {
    return new Totals(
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
        in.decimal());
  }
}
