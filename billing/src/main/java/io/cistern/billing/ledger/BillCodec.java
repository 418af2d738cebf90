package io.cistern.billing.ledger;

import com.google.common.primitives.Bytes;
import io.cistern.billing.AvroFields;
import io.cistern.billing.AvroValues;
import io.cistern.billing.BasisCodec;
import io.cistern.billing.Bill;
import io.cistern.billing.BillingPeriod;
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
public final class BillCodec {

  private static final Schema SUMMARY = AvroFields.inner(BasisCodec.BILL, "summary");
  private static final DatumReader<GenericRecord> READER = AvroFields.reader(SUMMARY);

  private BillCodec() {}

  public static byte[] encode(Bill bill) {
    GenericRecord summary =
        AvroFields.of(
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
    return Bytes.concat(AvroFields.encode(summary, true), BasisCodec.bytesOf(bill.evidence()));
  }

  public static Bill decode(String accountId, BillingPeriod period, byte[] bytes) {
    return AvroValues.decode(
        bytes,
        Map.of(
            AvroValues.VERSION, in -> FormatOne.readBill(in, accountId, period),
            AvroFields.FORMAT, in -> read(in, accountId, period)),
        () -> "the bill of " + accountId + " for " + period);
  }

  private static Bill read(AvroValues.In in, String accountId, BillingPeriod period)
      throws IOException {
    AvroFields summary = AvroFields.read(READER, in);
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
        ByteBuffer.wrap(in.rest()).asReadOnlyBuffer(),
        Bill.NOT_ISSUED);
  }
}
