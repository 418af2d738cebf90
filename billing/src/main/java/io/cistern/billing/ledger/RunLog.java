package io.cistern.billing.ledger;

import io.cistern.account.VersionedCollections;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Run;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.KeyRange;
import io.cistern.container.Row;
import io.cistern.container.RowCollection;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The BILL_RUNS collection. Putting a run's row, if its number is free, is what commits it. */
public final class RunLog {
  public static final String CONTAINER = "BILL_RUNS";

  private static final Schema SCHEMA =
      Schema.keyed(
          Column.of("number", ColumnType.LONG),
          Column.of("run", ColumnType.STRING),
          Column.of("period", ColumnType.STRING),
          Column.of("detail", ColumnType.BLOB),
          // The detail has these too, but the HBase shell cannot decode it.
          Column.of("row_tokens", ColumnType.STRING),
          Column.of("kind", ColumnType.STRING));

  private final Store store;

  public RunLog(Store store) {
    this.store = store;
  }

  /** Returns the runs from one number to another, both included. */
  List<Run> between(long first, long last) {
    if (last < first) {
      return List.of();
    }
    KeyRange numbers =
        new KeyRange.Between(
            Optional.of(new KeyRange.Bound(first, true)),
            Optional.of(new KeyRange.Bound(last, true)));
    return scan(List.of(numbers));
  }

  /** Returns the runs with these numbers, oldest first. */
  List<Run> numbered(Collection<Long> numbers) {
    return scan(numbers.stream().map(KeyRange::equalTo).toList());
  }

  /** Records the run unless its number is taken, and returns the run that has the number now. */
  public Run claim(Run run) {
    RowCollection<Row> rows = VersionedCollections.put(store, CONTAINER, SCHEMA);
    Row row =
        SCHEMA.row(
            run.number(),
            run.token(),
            run.period().key(),
            RunCodec.encode(run),
            String.join(" ", run.rowTokens()),
            run.decision().kind().toString());
    // After a lost reply the put may be reported as refused, so the stored row decides.
    return rows.putIfAbsent(row) ? run : read(rows.get(run.number()).orElseThrow());
  }

  private List<Run> scan(List<KeyRange> ranges) {
    return VersionedCollections.find(store, CONTAINER, Optional.empty())
        .map(rows -> rows.scan(ranges).map(RunLog::read).toList())
        .orElse(List.of());
  }

  private static Run read(Row row) {
    return RunCodec.decode(
        row.require("number", Long.class),
        row.require("run", String.class),
        BillingPeriod.fromKey(row.require("period", String.class)),
        row.require("detail", byte[].class));
  }
}
