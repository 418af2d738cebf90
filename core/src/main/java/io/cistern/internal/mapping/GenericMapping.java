package io.cistern.internal.mapping;

import io.cistern.container.Row;
import io.cistern.container.Schema;

/** Generic rows, which need no conversion. */
record GenericMapping(Schema schema) implements RowMapping<Row> {
  @Override
  public Row toRow(Row object) {
    return object;
  }

  @Override
  public Row fromRow(Row row) {
    return row;
  }
}
