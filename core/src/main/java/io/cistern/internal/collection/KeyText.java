package io.cistern.internal.collection;

import com.google.common.base.Preconditions;
import com.google.common.base.Strings;
import io.cistern.column.ColumnType;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;

/** One scalar as printable text that sorts, byte by byte, as the values do. */
final class KeyText {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final Instant FIRST = Instant.parse("0000-01-01T00:00:00Z");
  private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999999Z");
  private static final HexFormat HEX = HexFormat.of();

  /** It sorts just after the separator, and stands for itself and everything before it. */
  private static final char ESCAPE = '$';

  private KeyText() {}

  static boolean suits(ColumnType type) {
    return !type.isArray() && type != ColumnType.BLOB && type != ColumnType.GEOMETRY;
  }

  static String encode(ColumnType type, Object value) {
    return switch (type) {
      case BYTE -> whole((Byte) value, Byte.MIN_VALUE, 3);
      case SHORT -> whole((Short) value, Short.MIN_VALUE, 5);
      case INT -> whole((Integer) value, Integer.MIN_VALUE, 10);
      case LONG -> whole((Long) value, Long.MIN_VALUE, 19);
      case FLOAT, DOUBLE -> {
        // Adding zero makes one key of 0.0 and -0.0.
        long bits = Double.doubleToLongBits(((Number) value).doubleValue() + 0.0);
        yield HEX.toHexDigits(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
      }
      case TIMESTAMP -> {
        Instant time = (Instant) value;
        Preconditions.checkArgument(
            !time.isBefore(FIRST) && !time.isAfter(LAST), "a year must be from 0 to 9999");
        yield TIME.format(time);
      }
      default -> value.toString();
    };
  }

  static Object decode(ColumnType type, String text) {
    return switch (type) {
      case BOOLEAN -> Boolean.parseBoolean(text);
      case BYTE -> (byte) whole(text, Byte.MIN_VALUE);
      case SHORT -> (short) whole(text, Short.MIN_VALUE);
      case INT -> (int) whole(text, Integer.MIN_VALUE);
      case LONG -> whole(text, Long.MIN_VALUE);
      case FLOAT -> (float) fraction(text);
      case DOUBLE -> fraction(text);
      case TIMESTAMP -> Instant.parse(text);
      default -> text;
    };
  }

  /** Makes text fit to stand before a separator. */
  static String escape(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c <= ESCAPE) {
        escaped.append(ESCAPE).append(HEX.toHexDigits((byte) c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  static String unescape(String escaped) {
    StringBuilder text = new StringBuilder(escaped.length());
    int i = 0;
    while (i < escaped.length()) {
      char c = escaped.charAt(i);
      text.append(c == ESCAPE ? (char) HexFormat.fromHexDigits(escaped, i + 1, i + 3) : c);
      i += c == ESCAPE ? 3 : 1;
    }
    return text.toString();
  }

  private static String whole(long value, long min, int digits) {
    String padded = Strings.padStart(Long.toString(value < 0 ? value - min : value), digits, '0');
    return value < 0 ? "-" + padded : padded;
  }

  private static long whole(String text, long min) {
    return text.startsWith("-") ? Long.parseLong(text.substring(1)) + min : Long.parseLong(text);
  }

  private static double fraction(String text) {
    long bits = HexFormat.fromHexDigitsToLong(text);
    return Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits);
  }
}
