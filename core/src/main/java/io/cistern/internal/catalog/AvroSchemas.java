package io.cistern.internal.catalog;

import com.google.common.base.Strings;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.Schema.Field;

/**
 * Container schemas as Avro schemas. Avro allows fewer names and types than Cistern, so each field
 * carries the column's own name and type as properties.
 */
public final class AvroSchemas {
  /** The property of a field that holds its column's name, where Avro does not allow that. */
  public static final String NAME = "cistern.name";

  /** The property of a field that holds its {@link ColumnType}. */
  public static final String TYPE = "cistern.type";

  /** The property of a field that holds its unit. */
  public static final String UNIT = "cistern.unit";

  private static final String FAMILY = "cistern.family";
  private static final String KEYS = "cistern.keys";
  private static final Pattern NOT_IN_AVRO_NAME = Pattern.compile("^(?=\\d)|\\W");

  private AvroSchemas() {}

  /** Returns a record with a field for each column, in order. Non-key fields may be null. */
  public static org.apache.avro.Schema toAvro(Schema schema) {
    List<Field> fields = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Column column : schema.columns()) {
      String base = NOT_IN_AVRO_NAME.matcher(column.name()).replaceAll("_");
      String name = base;
      for (int n = 2; !taken.add(name); n++) {
        name = base + "_" + n;
      }
      var type = typeOf(column.type());
      Field field =
          fields.size() < schema.keyCount()
              ? new Field(name, type)
              : new Field(name, nullable(type), null, Field.NULL_DEFAULT_VALUE);
      field.addProp(TYPE, column.type().name());
      addUnless(field, NAME, column.name(), name);
      addUnless(field, UNIT, column.unit(), "");
      addUnless(field, FAMILY, column.family(), "");
      fields.add(field);
    }
    var record = org.apache.avro.Schema.createRecord("Row", null, "cistern", false, fields);
    record.addProp(KEYS, Integer.toString(schema.keyCount()));
    return record;
  }

  /** Returns the schema that {@link #toAvro} made the record from; empty for any other record. */
  public static Optional<Schema> fromAvro(org.apache.avro.Schema record) {
    String keys = record.getProp(KEYS);
    if (keys == null) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>();
    for (Field field : record.getFields()) {
      columns.add(
          new Column(
              Objects.requireNonNullElse(field.getProp(NAME), field.name()),
              ColumnType.valueOf(Strings.nullToEmpty(field.getProp(TYPE))),
              Strings.nullToEmpty(field.getProp(UNIT)),
              Strings.nullToEmpty(field.getProp(FAMILY))));
    }
    return Optional.of(new Schema(columns, Integer.parseInt(keys)));
  }

  private static void addUnless(Field field, String property, String value, String implied) {
    if (!value.equals(implied)) {
      field.addProp(property, value);
    }
  }

  private static org.apache.avro.Schema nullable(org.apache.avro.Schema type) {
    return org.apache.avro.Schema.createUnion(
        org.apache.avro.Schema.create(org.apache.avro.Schema.Type.NULL), type);
  }

  private static org.apache.avro.Schema typeOf(ColumnType type) {
    if (type.isArray()) {
      return org.apache.avro.Schema.createArray(typeOf(type.elementType()));
    }
    var avro =
        org.apache.avro.Schema.create(
            switch (type) {
              case BOOLEAN -> org.apache.avro.Schema.Type.BOOLEAN;
              case BYTE, SHORT, INT -> org.apache.avro.Schema.Type.INT;
              case LONG, TIMESTAMP -> org.apache.avro.Schema.Type.LONG;
              case FLOAT -> org.apache.avro.Schema.Type.FLOAT;
              case DOUBLE -> org.apache.avro.Schema.Type.DOUBLE;
              case BLOB -> org.apache.avro.Schema.Type.BYTES;
              default -> org.apache.avro.Schema.Type.STRING;
            });
    if (type == ColumnType.TIMESTAMP) {
      avro.addProp("logicalType", "timestamp-nanos");
    }
    return avro;
  }
}
