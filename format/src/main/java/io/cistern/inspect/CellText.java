package io.cistern.inspect;

import io.cistern.column.CellCodec;
import io.cistern.column.ColumnType;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Values as an operator reads them. */
public final class CellText {
  /** Beyond this power of ten, a number written out is harder to read than its exponent. */
  private static final int MAX_PLAIN_SCALE = 30;

  private CellText() {}

  /** Decodes a collection's cell, which may be absent. */
  public static String ofCell(String type, byte @Nullable [] cell) {
    return of(CellCodec.decode(ColumnType.valueOf(type), cell));
  }

  static String of(@Nullable Object value) {
    if (value instanceof byte[]) {
      return Base64.getEncoder().encodeToString((byte[]) value);
    } else if (value instanceof List) {
      return ((List<?>) value)
          .stream().map(CellText::of).collect(Collectors.joining(", ", "[", "]"));
    } else if (value instanceof Number && Double.isFinite(((Number) value).doubleValue())) {
      BigDecimal number = new BigDecimal(value.toString()).stripTrailingZeros();
      return Math.abs(number.scale()) > MAX_PLAIN_SCALE ? value.toString() : number.toPlainString();
    }
    return value == null ? "" : value.toString();
  }
}
