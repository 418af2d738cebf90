package io.cistern.output;

import io.cistern.CisternException;
import io.cistern.column.Nanos;
import io.cistern.column.Wkt;
import io.cistern.container.Column;
import io.cistern.container.Schema;
import io.cistern.internal.catalog.AvroSchemas;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.zip.Deflater;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Writes an Avro container file whose schema keeps every column's name, type and unit. */
public final class AvroRecordWriter implements RecordWriter {
  private final Schema schema;
  private final GenericRecord record;
  private final DataFileWriter<GenericRecord> file;

  AvroRecordWriter(Schema schema, OutputStream out) {
    this.schema = schema;
    this.record = new GenericData.Record(AvroSchemas.toAvro(schema));
    try {
      file = create(record.getSchema(), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts a container file with the codec of every export. */
  public static DataFileWriter<GenericRecord> create(
      org.apache.avro.Schema schema, OutputStream out) throws IOException {
    return new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())
        .setCodec(CodecFactory.deflateCodec(Deflater.BEST_SPEED))
        .create(schema, out);
  }

  @Override
  public void write(List<? extends @Nullable Object> values) {
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      record.put(i, value == null ? null : toAvro(schema.column(i), value));
    }
    try {
      file.append(record);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Object toAvro(Column column, Object value) {
    if (value instanceof Double || value instanceof String) {
      return value;
    } else if (value instanceof Instant time) {
      if (!Nanos.holds(time)) {
        throw new CisternException(
            "Cannot write "
                + time
                + " in the column "
                + column.name()
                + " as Avro, which holds the years 1678 to 2261: export CSV or JSON Lines");
      }
      return Nanos.of(time);
    } else if (value instanceof Byte || value instanceof Short) {
      return ((Number) value).intValue();
    } else if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (value instanceof List<?> items) {
      return items.stream().map(item -> toAvro(column, item)).toList();
    }
    return value instanceof Wkt ? value.toString() : value;
  }

  @Override
  public void close() {
    try {
      file.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
