package io.cistern.internal.collection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Comparators;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Key;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeyCodecTest {
  private static final String ALPHABET = "\0\t !\"#$%01Aa~é";

  private final Random random = new Random(11);

  @ParameterizedTest
  @EnumSource(
      names = {"BOOLEAN", "BYTE", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE", "STRING", "TIMESTAMP"})
  void keysSortAsTheirValuesAndDecodeToThem(ColumnType type) {
    KeyCodec codec = codec(type, type);
    List<List<Object>> keys = new ArrayList<>();
    for (int i = 0; i < 60; i++) {
      Object first = any(type);
      IntStream.range(0, 8).forEach(j -> keys.add(List.of(first, any(type))));
    }
    keys.sort(Comparators.lexicographical(KeyCodecTest::compare));
    for (int i = 1; i < keys.size(); i++) {
      byte[] key = codec.encode(keys.get(i));
      assertThat(Integer.signum(Arrays.compareUnsigned(codec.encode(keys.get(i - 1)), key)))
          .as("%s before %s", keys.get(i - 1), keys.get(i))
          .isEqualTo(keys.get(i - 1).equals(keys.get(i)) ? 0 : -1);
      Object[] decoded = new Object[2];
      codec.decode(key, decoded);
      assertThat(Arrays.asList(decoded)).isEqualTo(keys.get(i));
    }
  }

  /** These texts are format 1: stored rows are found by them. */
  @Test
  void keysAreLegibleAndNeverChange() {
    assertThat(text(ColumnType.STRING, "A 1#é")).isEqualTo("C#A$201$23é#A 1#é");
    assertThat(text(ColumnType.BOOLEAN, true)).isEqualTo("C#true#true");
    assertThat(text(ColumnType.BYTE, -1)).isEqualTo("C#-127#-127");
    assertThat(text(ColumnType.SHORT, 7)).isEqualTo("C#00007#00007");
    assertThat(text(ColumnType.INT, 42)).isEqualTo("C#0000000042#0000000042");
    assertThat(text(ColumnType.LONG, Long.MIN_VALUE)).startsWith("C#-0000000000000000000#");
    assertThat(text(ColumnType.FLOAT, 1.5f)).startsWith("C#bff8000000000000#");
    assertThat(text(ColumnType.DOUBLE, -1.5)).startsWith("C#4007ffffffffffff#");
    assertThat(text(ColumnType.DOUBLE, -0.0)).isEqualTo(text(ColumnType.DOUBLE, 0.0));
    assertThat(text(ColumnType.TIMESTAMP, Instant.parse("2026-03-01T00:15:00Z")))
        .startsWith("C#2026-03-01T00:15:00.000000000Z#");
  }

  @Test
  void aTimeThatWouldNotSortIsRefused() {
    assertThatThrownBy(() -> text(ColumnType.TIMESTAMP, Instant.parse("+10000-01-01T00:00:00Z")))
        .hasMessageContainingAll("+10000-01-01", "of C", "0 to 9999");
  }

  private static String text(ColumnType type, Object value) {
    return new String(codec(type, type).encodeKey(Key.of(value, value)), UTF_8);
  }

  private static KeyCodec codec(ColumnType first, ColumnType second) {
    return new KeyCodec("C", "C#", List.of(Column.of("a", first), Column.of("b", second)), false);
  }

  private Object any(ColumnType type) {
    long bits = random.nextLong() >> random.nextInt(64);
    return switch (type) {
      case BOOLEAN -> bits < 0;
      case BYTE -> (byte) bits;
      case SHORT -> (short) bits;
      case INT -> (int) bits;
      case LONG -> bits;
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
      case TIMESTAMP ->
          Instant.ofEpochSecond(bits % 60_000_000_000L, random.nextInt(1_000_000_000));
      default ->
          random
              .ints(random.nextInt(4), 0, ALPHABET.length())
              .mapToObj(i -> ALPHABET.substring(i, i + 1))
              .collect(Collectors.joining());
    };
  }

  @SuppressWarnings("unchecked") // both are of one scalar type
  private static int compare(Object a, Object b) {
    return ((Comparable<Object>) a).compareTo(b);
  }
}
