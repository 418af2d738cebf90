package io.cistern.container;

import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row without a class of its own. Values have their column's {@link ColumnType#javaType() Java
 * type}. A put writes the columns of the row's own schema, so a row that names some of a
 * container's columns keeps the others. Immutable.
 */
public final class Row {
  private final Schema schema;
  private final @Nullable Object[] values;

  Row(Schema schema, @Nullable Object[] values) {
    this.schema = schema;
    this.values = values;
  }

  public Schema schema() {
    return schema;
  }

  public @Nullable Object get(int index) {
    return values[index];
  }

  public @Nullable Object get(String column) {
    return values[schema.require(column)];
  }

  /** Returns a value that must be present and of the given class. */
  public <T> T require(String column, Class<T> type) {
    Object value = get(column);
    if (!type.isInstance(value)) {
      throw new CisternException(
          "Cannot read the column '" + column + "' as " + type.getSimpleName() + ": " + value);
    }
    return type.cast(value);
  }

  /** Returns the values in column order. */
  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  /** Returns a copy with one value changed. */
  public Row with(String column, @Nullable Object value) {
    @Nullable Object[] changed = values.clone();
    changed[schema.require(column)] = value;
    return new Row(schema, changed);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that
        && schema.equals(that.schema)
        && Arrays.deepEquals(values, that.values);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(values);
  }

  @Override
  public String toString() {
    return Arrays.deepToString(values);
  }
}
