package io.cistern.billing.presentation;

import io.cistern.Cursor;
import io.cistern.billing.Bill;
import io.cistern.billing.Run;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/** The Avro file of a run: what it issued, revised and held, for the systems downstream. */
public final class BillAvro {
  private static final String TOKEN = "cistern.run";
  private static final Schema MONEY =
      LogicalTypes.decimal(38, 2).addToSchema(Schema.create(Schema.Type.BYTES));
  private static final Schema DATE =
      LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
  private static final Schema SCHEMA =
      SchemaBuilder.record("io.cistern.Bill")
          .fields()
          .requiredString("account_id")
          .name("period_start")
          .type(DATE)
          .noDefault()
          .name("period_end")
          .type(DATE)
          .noDefault()
          .requiredString("zone")
          .requiredString("status")
          .optionalDouble("liters")
          .optionalDouble("estimated_liters")
          .name("total")
          .type()
          .optional()
          .type(MONEY)
          .requiredInt("revision")
          .name("adjustment")
          .type()
          .optional()
          .type(MONEY)
          .name("flags")
          .type()
          .array()
          .items()
          .stringType()
          .noDefault()
          .optionalString("reason")
          .requiredLong("run")
          .optionalString("reason_code")
          .name("standing_total")
          .type()
          .optional()
          .type(MONEY)
          .optionalString("bill_number")
          .endRecord();

  private BillAvro() {}

  /** Writes the bills, and closes both them and the stream. */
  public static void write(Run run, Cursor<Bill> bills, OutputStream out) throws IOException {
    write(run.token(), bills, out);
  }

  /** Returns whether a file was written for this very run. Another store has the same numbers. */
  public static boolean isOf(Run run, InputStream file) throws IOException {
    try (DataFileStream<GenericRecord> records =
        new DataFileStream<>(file, new GenericDatumReader<>())) {
      return run.token().equals(records.getMetaString(TOKEN));
    }
  }

  /** Writes bills of several runs, and closes them and the stream. */
  public static void write(Cursor<Bill> bills, OutputStream out) throws IOException {
    write("", bills, out);
  }

  private static void write(String token, Cursor<Bill> bills, OutputStream out) throws IOException {
    try (bills;
        DataFileWriter<GenericRecord> file =
            new DataFileWriter<GenericRecord>(new GenericDatumWriter<>(SCHEMA))
                .setMeta(TOKEN, token)
                .create(SCHEMA, out)) {
      GenericRecord row = new GenericData.Record(SCHEMA);
      while (bills.hasNext()) {
        Bill bill = bills.next();
        boolean held = bill.isHeld();
        row.put("account_id", bill.accountId());
        row.put("period_start", (int) bill.period().from().toEpochDay());
        row.put("period_end", (int) bill.period().to().toEpochDay());
        row.put("zone", bill.period().zone().getId());
        row.put("status", bill.status().toString());
        row.put("liters", held ? null : bill.liters().doubleValue());
        row.put("estimated_liters", held ? null : bill.estimatedLiters().doubleValue());
        row.put("total", bill.total().map(BillAvro::money).orElse(null));
        row.put("revision", bill.revision());
        row.put("adjustment", held ? null : money(bill.adjustment()));
        row.put("flags", bill.flags());
        row.put("reason", held ? bill.reason() : null);
        row.put("run", bill.run());
        row.put("reason_code", held ? bill.reasonCode() : null);
        row.put("standing_total", bill.standingTotal().map(BillAvro::money).orElse(null));
        row.put("bill_number", bill.number().orElse(null));
        file.append(row);
      }
    }
  }

  private static ByteBuffer money(BigDecimal amount) {
    return ByteBuffer.wrap(amount.setScale(2).unscaledValue().toByteArray());
  }
}
