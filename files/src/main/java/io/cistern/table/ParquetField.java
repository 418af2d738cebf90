package io.cistern.table;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import com.google.common.base.Utf8;
import com.google.common.primitives.UnsignedLong;
import io.cistern.column.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;

/** A leaf of a Parquet schema, and what its stored values stand for. */
final class ParquetField {
  private static final String DECIMAL = "decimal";
  private static final String UNSIGNED = "unsigned";
  private static final int MOST_DECIMALS = 400;

  private final int position;
  private final SchemaElement element;
  private final ColumnDescriptor descriptor;

  /** The logical type, named as in Avro where that has it; empty for a plain value. */
  private final String logical;

  private ParquetField(int position, SchemaElement element, List<SchemaElement> path) {
    this.position = position;
    this.element = element;
    this.logical = logical(element);
    PrimitiveTypeName stored =
        element.getType() == Type.BYTE_ARRAY
            ? PrimitiveTypeName.BINARY
            : PrimitiveTypeName.valueOf(element.getType().name());
    this.descriptor =
        new ColumnDescriptor(
            path.stream().map(SchemaElement::getName).toArray(String[]::new),
            new PrimitiveType(
                Repetition.OPTIONAL, stored, element.getType_length(), element.getName()),
            (int)
                path.stream()
                    .filter(part -> part.getRepetition_type() == FieldRepetitionType.REPEATED)
                    .count(),
            (int)
                path.stream()
                    .filter(part -> part.getRepetition_type() != FieldRepetitionType.REQUIRED)
                    .count());
    Preconditions.checkArgument(Math.abs(element.getScale()) <= MOST_DECIMALS);
  }

  /** Returns the leaves of a schema, which the footer lists depth first. */
  static List<ParquetField> of(List<SchemaElement> schema) throws FileFault {
    List<ParquetField> leaves = new ArrayList<>();
    Iterator<SchemaElement> elements = schema.iterator();
    addChildren(elements.next(), List.of(), elements, leaves);
    return leaves;
  }

  private static void addChildren(
      SchemaElement group,
      List<SchemaElement> path,
      Iterator<SchemaElement> elements,
      List<ParquetField> leaves)
      throws FileFault {
    if (path.size() > FileLimits.NESTING) {
      throw new FileFault("it nests deeper than the limit of " + FileLimits.NESTING);
    }
    for (int i = 0; i < group.getNum_children(); i++) {
      SchemaElement child = elements.next();
      List<SchemaElement> below = Stream.concat(path.stream(), Stream.of(child)).toList();
      if (child.getNum_children() == 0 && child.isSetType()) {
        leaves.add(new ParquetField(leaves.size(), child, below));
      } else {
        addChildren(child, below, elements, leaves);
      }
    }
  }

  /** Files state a logical type, or only the converted type that came before those, or both. */
  private static String logical(SchemaElement element) {
    LogicalType type = element.getLogicalType();
    if (type != null && type.isSetTIMESTAMP()) {
      return (type.getTIMESTAMP().isIsAdjustedToUTC() ? "timestamp-" : "local-timestamp-")
          + unit(type.getTIMESTAMP().getUnit());
    } else if (type != null && type.isSetTIME()) {
      return "time-" + unit(type.getTIME().getUnit());
    } else if (type != null && (type.isSetUUID() || type.isSetFLOAT16())) {
      return type.isSetUUID() ? "uuid" : "float16";
    }
    ConvertedType old = element.getConverted_type();
    return switch (old == null ? ConvertedType.UTF8 : old) {
      case DATE, DECIMAL, TIME_MILLIS, TIME_MICROS, TIMESTAMP_MILLIS, TIMESTAMP_MICROS ->
          Ascii.toLowerCase(String.valueOf(old)).replace('_', '-');
      case UINT_32, UINT_64 -> UNSIGNED;
      default -> "";
    };
  }

  private static String unit(TimeUnit unit) {
    return unit.isSetMILLIS() ? "millis" : unit.isSetMICROS() ? "micros" : "nanos";
  }

  /** Returns the field's place among the columns of a row group. */
  int position() {
    return position;
  }

  String name() {
    return String.join(".", descriptor.getPath());
  }

  ColumnDescriptor descriptor() {
    return descriptor;
  }

  boolean isRepeated() {
    return descriptor.getMaxRepetitionLevel() > 0;
  }

  /** Returns the column type that holds every value, if there is one. */
  Optional<ColumnType> type() {
    if (logical.startsWith("timestamp-") || element.getType() == Type.INT96) {
      return Optional.of(ColumnType.TIMESTAMP);
    }
    return Optional.of(
            switch (element.getType()) {
              case BOOLEAN, FLOAT, DOUBLE -> ColumnType.valueOf(element.getType().name());
              case INT32 -> ColumnType.INT;
              case INT64 -> ColumnType.LONG;
              default -> ColumnType.STRING;
            })
        .filter(type -> logical.isEmpty());
  }

  /** Returns the value at which a reader stands. */
  Object read(ColumnReader column) throws FileFault {
    return switch (element.getType()) {
      case BOOLEAN -> column.getBoolean();
      case FLOAT -> (Object) column.getFloat();
      case DOUBLE -> (Object) column.getDouble();
      case INT32 ->
          whole(
              logical.equals(UNSIGNED)
                  ? Integer.toUnsignedLong(column.getInteger())
                  : column.getInteger());
      case INT64 -> whole(column.getLong());
      case INT96 -> julianTime(column.getBinary().toByteBuffer().order(ByteOrder.LITTLE_ENDIAN));
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> binary(column.getBinary().getBytes());
    };
  }

  private Object whole(long value) {
    return switch (logical) {
      case DECIMAL -> BigDecimal.valueOf(value, element.getScale());
      case UNSIGNED -> new BigDecimal(UnsignedLong.fromLongBits(value).bigIntegerValue());
      default -> AvroValues.whole(value, logical);
    };
  }

  /**
   * Spark and Hive write an instant as the nanoseconds of its day, and that day's Julian number.
   */
  private static Instant julianTime(ByteBuffer bytes) {
    long nanos = bytes.getLong();
    return LocalDate.EPOCH
        .with(JulianFields.JULIAN_DAY, bytes.getInt())
        .atStartOfDay()
        .plusNanos(nanos)
        .toInstant(ZoneOffset.UTC);
  }

  /** Older writers do not mark their text as such, so bytes are text wherever they can be. */
  private Object binary(byte[] bytes) throws FileFault {
    return switch (logical) {
      case DECIMAL -> new BigDecimal(new BigInteger(bytes), element.getScale());
      case "uuid" ->
          new UUID(ByteBuffer.wrap(bytes).getLong(0), ByteBuffer.wrap(bytes).getLong(Long.BYTES))
              .toString();
      case "float16" ->
          throw new FileFault(
              "the column "
                  + FileFault.quote(name())
                  + " has 16-bit numbers: write them as float or double");
      default -> Utf8.isWellFormed(bytes) ? new String(bytes, StandardCharsets.UTF_8) : bytes;
    };
  }
}
