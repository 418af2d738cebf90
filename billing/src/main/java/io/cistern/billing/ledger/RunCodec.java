package io.cistern.billing.ledger;

import com.google.common.collect.Lists;
import io.cistern.TimeRange;
import io.cistern.billing.AvroFields;
import io.cistern.billing.AvroValues;
import io.cistern.billing.BillingPeriod;
import io.cistern.billing.Decision;
import io.cistern.billing.Run;
import io.cistern.billing.Totals;
import io.cistern.billing.Unbilled;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DatumReader;

/** The stored form of a {@link Run}, without the columns that its row has beside it. */
public final class RunCodec {
  private static final Schema RUN = AvroFields.schema("run-2.avsc");
  private static final Schema TOTALS = AvroFields.inner(RUN, "totals");
  private static final Schema UNBILLED = AvroFields.inner(RUN, "unbilled");
  private static final DatumReader<GenericRecord> READER = AvroFields.reader(RUN);

  private RunCodec() {}

  public static byte[] encode(Run run) {
    Totals totals = run.totals();
    GenericRecord record =
        AvroFields.of(
            RUN,
            run.rowTokens(),
            Lists.transform(run.periods(), BillingPeriod::key),
            run.asOf(),
            run.chosen(),
            AvroFields.of(
                TOTALS,
                totals.billed(),
                totals.estimated(),
                totals.held(),
                totals.issued(),
                totals.revised(),
                totals.unbilledSensors(),
                totals.billedLiters(),
                totals.estimatedLiters(),
                totals.heldLiters(),
                totals.unbilledLiters(),
                totals.amount(),
                totals.adjustments()),
            Lists.transform(
                run.unbilled(),
                water ->
                    AvroFields.of(
                        UNBILLED,
                        water.sensorId(),
                        water.span().from(),
                        water.span().to(),
                        water.liters(),
                        water.note())),
            run.decision().kind(),
            run.decision().signature().by(),
            run.decision().signature().reason(),
            run.decision().target(),
            run.at());
    return AvroFields.encode(record, true);
  }

  public static Run decode(long number, String token, BillingPeriod period, byte[] bytes) {
    return AvroValues.decode(
        bytes,
        Map.of(
            AvroValues.VERSION, in -> FormatOne.readRun(in, number, token, period),
            AvroFields.FORMAT, in -> read(AvroFields.read(READER, in), number, token, period)),
        () -> "the bill run " + number);
  }

  private static Run read(AvroFields run, long number, String token, BillingPeriod period) {
    AvroFields totals = run.fields("totals");
    return new Run(
        number,
        token,
        run.texts("row_tokens"),
        period,
        run.texts("periods").stream().map(BillingPeriod::fromKey).toList(),
        run.time("as_of"),
        run.truth("chosen"),
        new Totals(
            totals.number("billed"),
            totals.number("estimated"),
            totals.number("held"),
            totals.number("issued"),
            totals.number("revised"),
            totals.number("unbilled_sensors"),
            totals.decimal("billed_liters"),
            totals.decimal("estimated_liters"),
            totals.decimal("held_liters"),
            totals.decimal("unbilled_liters"),
            totals.decimal("amount"),
            totals.decimal("adjustments")),
        run.list(
            "unbilled",
            water ->
                new Unbilled(
                    water.text("sensor_id"),
                    new TimeRange(water.time("from"), water.time("to")),
                    water.decimal("liters"),
                    water.text("note"))),
        new Decision(
            run.constant("kind", Decision.Kind.class), run.signature(), run.number("target")),
        run.time("at"));
  }
}
