package io.cistern.container;

import io.cistern.column.ColumnType;

/**
 * A column of a schema.
 *
 * @param unit the unit that the source gave, or empty
 * @param family its column family in a collection that has a table of its own, the series and field
 *     of line protocol that fills it in a time series, or empty
 */
public record Column(String name, ColumnType type, String unit, String family) {
  public Column {
    Names.check("column", name);
  }

  public static Column of(String name, ColumnType type) {
    return new Column(name, type, "", "");
  }

  public Column withName(String newName) {
    return new Column(newName, type, unit, family);
  }

  public Column withUnit(String newUnit) {
    return new Column(name, type, newUnit, family);
  }

  public Column withFamily(String newFamily) {
    return new Column(name, type, unit, newFamily);
  }
}
