package io.cistern.internal.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cistern.CisternException;
import io.cistern.column.ColumnType;
import io.cistern.column.Wkt;
import io.cistern.container.Column;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest {
  private static @Nullable Object check(ColumnType type, Object value) {
    return Values.check("C", Column.of("c", type), value);
  }

  @Test
  void valuesConvertWhereNothingIsLost() {
    assertThat(check(ColumnType.LONG, 7)).isEqualTo(7L);
    assertThat(check(ColumnType.BYTE, 7L)).isEqualTo((byte) 7);
    assertThat(check(ColumnType.FLOAT, 7)).isEqualTo(7f);
    assertThat(check(ColumnType.DOUBLE, 0.5f)).isEqualTo(0.5);
    assertThat(check(ColumnType.DOUBLE_ARRAY, new int[] {1})).isEqualTo(List.of(1.0));
    assertThat(check(ColumnType.GEOMETRY, "POINT (1 2)")).isEqualTo(Wkt.of("POINT (1 2)"));
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        Arguments.of(ColumnType.INT, 1.5, "type is INT, not Double"),
        Arguments.of(ColumnType.BYTE, 128, "does not fit"),
        Arguments.of(ColumnType.DOUBLE, (1L << 53) + 1, "does not fit"),
        Arguments.of(ColumnType.FLOAT, 0.1, "type is FLOAT, not Double"),
        Arguments.of(ColumnType.STRING, "half \ud83d", "surrogate"),
        Arguments.of(ColumnType.TIMESTAMP, Instant.MAX, "does not fit"),
        Arguments.of(ColumnType.STRING_ARRAY, new String[] {"a", null}, "cannot hold null"),
        Arguments.of(ColumnType.GEOMETRY, "POINT (1)", "not well-known text"),
        Arguments.of(ColumnType.GEOMETRY, "POINT (1 2) POINT (3 4)", "text follows"),
        Arguments.of(ColumnType.GEOMETRY, "POINT (NaN 2)", "not finite"),
        Arguments.of(ColumnType.GEOMETRY, "POLYGON ((0 0, 1 1, 1 0))", "closed"),
        Arguments.of(ColumnType.GEOMETRY, "GEOMETRYCOLLECTION (".repeat(9999), "nested"));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @MethodSource
  void refused(ColumnType type, Object value, String cause) {
    assertThatThrownBy(() -> check(type, value))
        .isInstanceOf(CisternException.class)
        .hasMessageContainingAll("the column 'c' of C", Values.show(value), cause);
  }

  @Test
  void theLimitOfSizeCountsBytes() {
    assertThat(check(ColumnType.BLOB, new byte[Values.MAX_BYTES])).isNotNull();
    assertThatThrownBy(() -> check(ColumnType.STRING, "é".repeat(Values.MAX_BYTES / 2 + 1)))
        .hasMessageContaining("limit of 8388608 bytes");
  }
}
