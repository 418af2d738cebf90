package io.cistern.container;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import io.cistern.CisternException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Columns in order, the key columns first. Immutable. */
public final class Schema {
  /** The most columns in a container. */
  public static final int MAX_COLUMNS = 4096;

  private final List<Column> columns;
  private final int keyCount;
  private final Map<String, Integer> positions = new HashMap<>();
  private final int hash;

  /** Creates a schema whose first {@code keyCount} columns are its key. */
  public Schema(List<Column> columns, int keyCount) {
    Preconditions.checkPositionIndex(keyCount, columns.size(), "key count");
    if (columns.size() > MAX_COLUMNS) {
      throw new CisternException(
          "Cannot have " + columns.size() + " columns: the limit is " + MAX_COLUMNS);
    }
    this.columns = List.copyOf(columns);
    this.keyCount = keyCount;
    this.hash = 31 * this.columns.hashCode() + keyCount;
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      if (positions.put(Names.fold(name), i) != null) {
        throw new CisternException("Cannot have two columns named '" + name + "'");
      }
      positions.put(name, i);
    }
  }

  /** Returns a schema keyed by its first column. */
  public static Schema keyed(Column... columns) {
    return new Schema(List.of(columns), 1);
  }

  /** Returns a schema without a key. */
  public static Schema keyless(Column... columns) {
    return new Schema(List.of(columns), 0);
  }

  public List<Column> columns() {
    return columns;
  }

  public Column column(int index) {
    return columns.get(index);
  }

  public int size() {
    return columns.size();
  }

  public int keyCount() {
    return keyCount;
  }

  public List<Column> keyColumns() {
    return columns.subList(0, keyCount);
  }

  public List<Column> valueColumns() {
    return columns.subList(keyCount, columns.size());
  }

  /** Returns the position of the column with this name, in any case, or -1. */
  public int indexOf(String name) {
    Integer exact = positions.get(name);
    return exact != null ? exact : positions.getOrDefault(Names.fold(name), -1);
  }

  public Optional<Column> find(String name) {
    int index = indexOf(name);
    return index < 0 ? Optional.empty() : Optional.of(columns.get(index));
  }

  /** Returns the position of a column, or fails with the names that exist. */
  public int require(String name) {
    int index = indexOf(name);
    if (index < 0) {
      throw new CisternException(
          "Cannot find the column '" + name + "' among " + Lists.transform(columns, Column::name));
    }
    return index;
  }

  /** Returns a row with one value for each column, in order. */
  public Row row(@Nullable Object... values) {
    if (values.length != columns.size()) {
      throw new CisternException("Cannot make a row of " + values.length + " values for " + this);
    }
    return new Row(this, values.clone());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema that
        && keyCount == that.keyCount
        && columns.equals(that.columns);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return columns.stream()
        .map(column -> column.name() + " " + column.type())
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
