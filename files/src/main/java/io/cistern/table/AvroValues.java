package io.cistern.table;

import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one Avro record, within the limits of a row. It builds no named class. */
final class AvroValues {
  private final BinaryDecoder in;
  private int allowance = FileLimits.ROW_BYTES;

  AvroValues(BinaryDecoder in) {
    this.in = in;
  }

  /** Returns the column type that holds every value of a schema, if there is one. */
  static Optional<ColumnType> typeOf(Schema schema) {
    String logical = logical(schema);
    if (logical.startsWith("timestamp-")) {
      return Optional.of(ColumnType.TIMESTAMP);
    } else if (logical.contains("time") || logical.equals("date") || logical.equals("decimal")) {
      return Optional.empty();
    }
    return switch (schema.getType()) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE ->
          Optional.of(ColumnType.valueOf(schema.getType().name()));
      case BYTES, FIXED -> Optional.of(ColumnType.BLOB);
      case STRING, ENUM, MAP, RECORD -> Optional.of(ColumnType.STRING);
      case NULL -> Optional.empty();
      case ARRAY ->
          Optional.of(schema.getElementType())
              .filter(
                  item ->
                      item.getType().compareTo(Schema.Type.FIXED) > 0
                          || item.getType() == Schema.Type.ENUM)
              .flatMap(AvroValues::typeOf)
              .filter(item -> item != ColumnType.BLOB)
              .map(ColumnType::arrayType);
      case UNION -> {
        List<Schema> types =
            schema.getTypes().stream().filter(t -> t.getType() != Schema.Type.NULL).toList();
        yield types.size() == 1 ? typeOf(types.get(0)) : Optional.empty();
      }
    };
  }

  private static String logical(Schema schema) {
    return schema.hasProps() ? Objects.requireNonNullElse(schema.getProp("logicalType"), "") : "";
  }

  @Nullable Object read(Schema schema, int depth) throws IOException {
    if (depth > FileLimits.NESTING) {
      throw new FileFault("it nests deeper than the limit of " + FileLimits.NESTING);
    }
    spend(1);
    return switch (schema.getType()) {
      case NULL -> null;
      case BOOLEAN -> in.readBoolean();
      case INT, LONG -> whole(in.readLong(), logical(schema));
      case FLOAT -> (Object) in.readFloat();
      case DOUBLE -> (Object) in.readDouble();
      case STRING -> new String(sized(), StandardCharsets.UTF_8);
      case ENUM -> schema.getEnumSymbols().get(in.readEnum());
      case UNION -> read(schema.getTypes().get(in.readIndex()), depth);
      case BYTES -> binary(sized(), schema);
      case FIXED -> {
        spend(schema.getFixedSize());
        byte[] bytes = new byte[schema.getFixedSize()];
        in.readFixed(bytes);
        yield binary(bytes, schema);
      }
      case ARRAY -> {
        List<@Nullable Object> items = new ArrayList<>();
        for (long left = in.readArrayStart();
            left > 0;
            left = left > 1 ? left - 1 : in.arrayNext()) {
          items.add(read(schema.getElementType(), depth + 1));
        }
        yield items;
      }
      case MAP -> {
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
          entries.put(
              new String(sized(), StandardCharsets.UTF_8), read(schema.getValueType(), depth + 1));
        }
        yield entries;
      }
      case RECORD -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (Schema.Field field : schema.getFields()) {
          fields.put(field.name(), read(field.schema(), depth + 1));
        }
        yield fields;
      }
    };
  }

  private byte[] sized() throws IOException {
    byte[] bytes = AvroBlocks.sized(in, FileLimits.ROW_BYTES);
    spend(bytes.length);
    return bytes;
  }

  private void spend(int bytes) throws FileFault {
    allowance -= bytes;
    if (allowance < 0) {
      throw new FileFault("a record is refused: " + LineSyntax.TOO_LONG);
    }
  }

  /** Returns what a whole number stands for under one of Avro's logical types. */
  static Object whole(long value, String logical) {
    return switch (logical) {
      case "timestamp-millis" -> Instant.ofEpochMilli(value);
      case "timestamp-micros" -> Instant.EPOCH.plus(value, ChronoUnit.MICROS);
      case "timestamp-nanos" -> Nanos.toInstant(value);
      case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
          LocalDateTime.ofInstant(
              (Instant) whole(value, logical.substring("local-".length())), ZoneOffset.UTC);
      case "date" -> LocalDate.ofEpochDay(value);
      case "time-millis" -> LocalTime.MIDNIGHT.plus(value, ChronoUnit.MILLIS);
      case "time-nanos" -> LocalTime.MIDNIGHT.plusNanos(value);
      case "time-micros" -> LocalTime.MIDNIGHT.plus(value, ChronoUnit.MICROS);
      default -> value;
    };
  }

  private static Object binary(byte[] bytes, Schema schema) {
    return schema.getLogicalType() instanceof org.apache.avro.LogicalTypes.Decimal decimal
            && decimal.getScale() <= 400
            && bytes.length <= 200
        ? new BigDecimal(new BigInteger(bytes), decimal.getScale())
        : bytes;
  }
}
