package io.cistern.billing;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import io.cistern.column.Nanos;
import io.cistern.formula.Rational;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** The fields of a stored Avro record, as the types that bills use. */
public record AvroFields(GenericRecord record) {
  /** The number that begins what is stored today, as an Avro long. */
  public static final int FORMAT = 2;

  private static final int USUAL_BYTES = 256;
  private static final EncoderFactory ENCODERS =
      new EncoderFactory().configureBufferSize(USUAL_BYTES);

  /** Reads a schema from beside this class. */
  public static Schema schema(String resource) {
    try (InputStream in = Resources.getResource(AvroFields.class, resource).openStream()) {
      return new Schema.Parser().parse(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the schema of the record that a field holds, alone, optionally or in an array. */
  public static Schema inner(Schema schema, String field) {
    Schema type = schema.getField(field).schema();
    return switch (type.getType()) {
      case ARRAY -> type.getElementType();
      case UNION -> type.getTypes().get(1);
      default -> type;
    };
  }

  /** Makes a record of values in the order of its schema. */
  public static GenericRecord of(Schema schema, @Nullable Object... values) {
    GenericRecord record = new GenericData.Record(schema);
    for (int i = 0; i < values.length; i++) {
      record.put(i, stored(values[i]));
    }
    return record;
  }

  /** Returns decimals or fractions by name, as they are stored. */
  static Map<String, String> numbers(Map<String, ?> numbers) {
    return numbers.isEmpty()
        ? Map.of()
        : Maps.transformValues(numbers, number -> String.valueOf(stored(number)));
  }

  /** Returns a record's bytes, after the format number if it is the first of a stored value. */
  public static byte[] encode(GenericRecord record, boolean first) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(USUAL_BYTES);
    try {
      BinaryEncoder out = ENCODERS.binaryEncoder(bytes, null);
      if (first) {
        out.writeLong(FORMAT);
      }
      new GenericDatumWriter<GenericRecord>(record.getSchema()).write(record, out);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Returns a reader that threads may share. */
  public static DatumReader<GenericRecord> reader(Schema schema) {
    return new GenericDatumReader<>(schema);
  }

  public static AvroFields read(DatumReader<GenericRecord> reader, AvroValues.In in)
      throws IOException {
    return new AvroFields(reader.read(null, in.decoder()));
  }

  public String text(String name) {
    return record.get(name).toString();
  }

  public int count(String name) {
    return (Integer) record.get(name);
  }

  public long number(String name) {
    return (Long) record.get(name);
  }

  public double real(String name) {
    return (Double) record.get(name);
  }

  public boolean truth(String name) {
    return (Boolean) record.get(name);
  }

  public BigDecimal decimal(String name) {
    return new BigDecimal(text(name));
  }

  public Rational fraction(String name) {
    return fractionOf(record.get(name));
  }

  static Rational fractionOf(Object stored) {
    List<String> terms = Splitter.on('/').splitToList(stored.toString());
    return Rational.of(new BigInteger(terms.get(0)), new BigInteger(Iterables.get(terms, 1, "1")));
  }

  public Instant time(String name) {
    return Nanos.toInstant(number(name));
  }

  public LocalDate date(String name) {
    return LocalDate.ofEpochDay(count(name));
  }

  public <E extends Enum<E>> E constant(String name, Class<E> type) {
    return Enum.valueOf(type, Ascii.toUpperCase(text(name)));
  }

  /** Returns the fields {@code by} and {@code reason}. */
  public Signature signature() {
    return new Signature(text("by"), text("reason"));
  }

  public AvroFields fields(String name) {
    return new AvroFields((GenericRecord) record.get(name));
  }

  public <T> Optional<T> optional(String name, Function<String, T> reading) {
    return record.get(name) == null ? Optional.empty() : Optional.of(reading.apply(name));
  }

  public List<String> texts(String name) {
    return List.copyOf(Lists.transform((List<?>) record.get(name), String::valueOf));
  }

  public <T> List<T> list(String name, Function<AvroFields, T> reading) {
    return List.copyOf(
        Lists.transform(
            (List<?>) record.get(name),
            item -> reading.apply(new AvroFields((GenericRecord) item))));
  }

  public <T> Map<String, T> map(String name, Function<Object, T> reading) {
    Map<String, T> map = new TreeMap<>();
    ((Map<?, ?>) record.get(name))
        .forEach((key, value) -> map.put(key.toString(), reading.apply(value)));
    return map;
  }

  private static @Nullable Object stored(@Nullable Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toString();
    } else if (value instanceof Rational fraction) {
      return fraction.numerator() + (fraction.isWhole() ? "" : "/" + fraction.denominator());
    } else if (value instanceof Instant time) {
      return Nanos.of(time);
    } else if (value instanceof LocalDate date) {
      return Math.toIntExact(date.toEpochDay());

    } else if (value instanceof Enum<?> constant) {
      return Ascii.toLowerCase(constant.name());
    }
    return value instanceof Optional<?> optional ? stored(optional.orElse(null)) : value;
  }
}
