package io.cistern.internal.store;

import io.cistern.column.ColumnType;
import io.cistern.column.Wkt;
import io.cistern.container.Column;
import io.cistern.container.Names;
import io.cistern.container.Row;
import io.cistern.container.Schema;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Rows with a column of every type. */
public final class EveryType {
  private static final Instant NANO = Instant.parse("2026-03-01T00:15:00.123456789Z");

  private EveryType() {}

  public static Schema schema(ColumnType keyType) {
    List<Column> columns = new ArrayList<>(List.of(Column.of("key", keyType)));
    for (ColumnType type : ColumnType.values()) {
      columns.add(Column.of(Names.fold(type.name()), type));
    }
    return new Schema(columns, 1);
  }

  /**
   * Returns a row of ordinary values, one of empty or extreme ones, and one that is nearly null.
   */
  public static List<Row> rows(Schema schema, IntFunction<Object> key) {
    List<Row> rows = new ArrayList<>();
    for (int r = 0; r < 3; r++) {
      @Nullable Object[] values = new Object[schema.size()];
      values[0] = key.apply(r);
      for (int c = 1; c < values.length; c++) {
        values[c] = r < 2 ? samples(schema.column(c).type()).get(r) : null;
      }
      rows.add(schema.row(values));
    }
    rows.set(2, rows.get(2).with("blob", new byte[] {-1, -1}));
    return rows;
  }

  private static List<?> samples(ColumnType type) {
    return switch (type) {
      case BOOLEAN -> List.of(true, false);
      case BYTE -> List.of((byte) 7, Byte.MIN_VALUE);
      case SHORT -> List.of((short) 300, Short.MIN_VALUE);
      case INT -> List.of(70_000, Integer.MIN_VALUE);
      case LONG -> List.of(5_000_000_000L, Long.MIN_VALUE);
      case FLOAT -> List.of(1.5f, -0.0f);
      case DOUBLE -> List.of(12.3, Double.NEGATIVE_INFINITY);
      case STRING -> List.of("Peñón 💧", "");
      case TIMESTAMP -> List.of(NANO, Instant.ofEpochMilli(-1));
      case BLOB -> List.of(new byte[] {0, -1, 2}, new byte[0]);
      case GEOMETRY -> List.of(Wkt.of("POINT (1 2)"), Wkt.of("POLYGON EMPTY"));
      default -> List.of(samples(type.elementType()), List.of());
    };
  }
}
