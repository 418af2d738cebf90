package io.cistern.billing;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DatumReader;

/**
 * The stored form of a {@link Bill}, without the account and period that key it. Avro lays a
 * record's fields end to end, so a list of bills reads the summaries and keeps each basis as bytes.
 */
final class BillCodec {
  static final Schema SCHEMA = Fields.schema("bill-2.avsc");
  private static final Schema SUMMARY = Fields.inner(SCHEMA, "summary");
  private static final DatumReader<GenericRecord> READER = Fields.reader(SUMMARY);

  private BillCodec() {}

  static byte[] encode(Bill bill) {
    GenericRecord summary =
        Fields.of(
            SUMMARY,
            bill.status(),
            bill.liters(),
            bill.estimatedLiters(),
            bill.total(),
            bill.standingTotal(),
            bill.revision(),
            bill.adjustment(),
            bill.reasonCode(),
            bill.reason(),
            bill.flags(),
            bill.asOf());
    return Bytes.concat(Fields.encode(summary, true), BasisCodec.bytesOf(bill.evidence()));
  }

  static Bill decode(String accountId, BillingPeriod period, byte[] bytes) {
    return Wire.decode(
        bytes,
        Map.of(
            Wire.VERSION, in -> FormatOne.readBill(in, accountId, period),
            Fields.FORMAT, in -> read(in, accountId, period)),
        () -> "the bill of " + accountId + " for " + period);
  }

  private static Bill read(Wire.In in, String accountId, BillingPeriod period) throws IOException {
    Fields summary = Fields.read(READER, in);
    return new Bill(
        accountId,
        period,
        summary.constant("status", Bill.Status.class),
        summary.decimal("liters"),
        summary.decimal("estimated_liters"),
        summary.optional("total", summary::decimal),
        summary.optional("standing_total", summary::decimal),
        summary.count("revision"),
        summary.decimal("adjustment"),
        summary.text("reason_code"),
        summary.text("reason"),
        summary.texts("flags"),
        summary.time("as_of"),
        ByteBuffer.wrap(in.rest()).asReadOnlyBuffer());
  }
}
