package io.cistern.column;

import java.time.Instant;
import java.util.List;

/** The type of a column. The order of the constants is stored in segments: only ever append. */
public enum ColumnType {
  BOOLEAN(Boolean.class),
  BYTE(Byte.class),
  SHORT(Short.class),
  INT(Integer.class),
  LONG(Long.class),
  FLOAT(Float.class),
  DOUBLE(Double.class),
  STRING(String.class),
  TIMESTAMP(Instant.class),
  BOOLEAN_ARRAY(List.class),
  BYTE_ARRAY(List.class),
  SHORT_ARRAY(List.class),
  INT_ARRAY(List.class),
  LONG_ARRAY(List.class),
  FLOAT_ARRAY(List.class),
  DOUBLE_ARRAY(List.class),
  STRING_ARRAY(List.class),
  TIMESTAMP_ARRAY(List.class),
  BLOB(byte[].class),
  GEOMETRY(Wkt.class);

  private final Class<?> javaType;

  ColumnType(Class<?> javaType) {
    this.javaType = javaType;
  }

  /** Returns the class of this type's values in a generic row. Arrays are lists. */
  public Class<?> javaType() {
    return javaType;
  }

  public boolean isArray() {
    return javaType == List.class;
  }

  /** Returns whether values are whole or floating-point numbers. */
  public boolean isNumeric() {
    return Number.class.isAssignableFrom(javaType);
  }

  /** Returns the type of an array type's elements. */
  public ColumnType elementType() {
    return valueOf(name().substring(0, name().length() - "_ARRAY".length()));
  }

  /** Returns the type of an array of this scalar type. */
  public ColumnType arrayType() {
    return valueOf(name() + "_ARRAY");
  }
}
