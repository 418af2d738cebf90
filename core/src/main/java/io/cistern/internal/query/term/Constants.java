package io.cistern.internal.query.term;

import com.google.common.primitives.Longs;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.internal.mapping.Values;
import io.cistern.internal.number.Numbers;
import io.cistern.internal.query.syntax.Place;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/** Java values as constants of a query. */
final class Constants {
  private Constants() {}

  static Term of(Place place, @Nullable Object given) {
    if (given == null) {
      return Term.constant(place, null, null);
    }
    Object value = normalized(given);
    for (ColumnType type : ColumnType.values()) {
      if (!type.isArray() && type.javaType().isInstance(value)) {
        return Term.constant(place, type, value);
      }
    }
    throw place.cannot("use a " + value.getClass().getSimpleName() + " as a value here");
  }

  private static Object normalized(Object value) {
    if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
      return ((Number) value).longValue();
    } else if (value instanceof Float single) {
      return Numbers.widen(single);
    } else if (value instanceof BigDecimal || value instanceof BigInteger) {
      Long whole = Longs.tryParse(value.toString());
      return whole != null ? whole : (Object) ((Number) value).doubleValue();
    } else if (value instanceof Date date) {
      return Values.require("the query", Column.of("parameter", ColumnType.TIMESTAMP), date);
    } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      return Instant.from((TemporalAccessor) value);
    }
    return value;
  }
}
