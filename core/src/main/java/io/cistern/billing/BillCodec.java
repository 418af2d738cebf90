package io.cistern.billing;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** The stored form of a {@link Bill}, without the account and period that key it. */
final class BillCodec {
  private static final List<Bill.Status> STATUSES = List.of(Bill.Status.values());

  private BillCodec() {}

  static byte[] encode(Bill bill) {
    return Wire.encode(bill, BillCodec::write);
  }

  static Bill decode(String accountId, BillingPeriod period, byte[] bytes) {
    return Wire.decode(
        bytes,
        in -> read(in, accountId, period),
        () -> "the bill of " + accountId + " for " + period);
  }

  static void write(Wire.Out out, Bill bill) throws IOException {
    out.constant(bill.status(), STATUSES);
    out.decimal(bill.liters());
    out.decimal(bill.estimatedLiters());
    out.optional(bill.total(), Wire.Out::decimal);
    out.number(bill.revision());
    out.decimal(bill.adjustment());
    out.text(bill.reason());
    out.list(bill.flags(), Wire.Out::text);
    out.time(bill.asOf());
    out.bytes(BasisCodec.bytesOf(bill.evidence()));
  }

  static Bill read(Wire.In in, String accountId, BillingPeriod period) throws IOException {
    return new Bill(
        accountId,
        period,
        STATUSES.get(in.count()),
        in.decimal(),
        in.decimal(),
        in.optional(Wire.In::decimal),
        in.count(),
        in.decimal(),
        in.text(),
        in.list(Wire.In::text),
        in.time(),
        ByteBuffer.wrap(in.bytes()).asReadOnlyBuffer());
  }
}
