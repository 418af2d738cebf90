package io.cistern.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import io.cistern.internal.number.Decimals;
import io.cistern.internal.text.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collection;
import java.util.Map;

/**
 * Values as text: times in ISO 8601, doubles as the shortest decimal that reads back, decimals with
 * their scale, bytes in Base64, and lists, arrays and maps as JSON.
 */
public final class ValueText {
  /** Beyond this power of ten, a number written out is harder to read than its exponent. */
  private static final int MAX_PLAIN_SCALE = 30;

  /** The digits of an int, and a point. */
  private static final int MOST_SHORT_LENGTH = 11;

  private static final int DAY_SECONDS = 86_400;
  private static final long YEAR_10000 = LocalDate.of(10_000, 1, 1).toEpochDay() * DAY_SECONDS;
  private static final byte[] TIME_PATTERN = "0000-00-00T00:00:00.000000000Z".getBytes(ISO_8859_1);

  private ValueText() {}

  public static String of(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof Double number) {
      return ofDouble(number);
    } else if (value instanceof Instant time) {
      return ofInstant(time);
    } else if (value instanceof Float number) {
      return withoutExponent(NumberOutput.toString(number, true));
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof OffsetDateTime time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    } else if (value instanceof ZonedDateTime time) {
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return isStructured(value) ? Json.MAPPER.valueToTree(value).toString() : value.toString();
  }

  /** Most readings have a few decimals, and then need no search for the shortest digits. */
  private static String ofDouble(double number) {
    int thousandths = (int) (number * 1000 + 0.5);
    if (thousandths < 0 || Double.compare(thousandths / 1000.0, number) != 0) {
      return withoutExponent(NumberOutput.toString(number, true));
    }
    byte[] text = new byte[MOST_SHORT_LENGTH];
    int point = NumberOutput.outputInt(thousandths / 1000, text, 0);
    text[point] = '.';
    int end = putDigits(thousandths % 1000, text, point + 1, 3);
    while (end > point + 2 && text[end - 1] == '0') {
      end--;
    }
    return new String(text, 0, end, ISO_8859_1);
  }

  /**
   * Gives what {@link Instant#toString} does, whose formatter would be most of an export's work.
   */
  private static String ofInstant(Instant time) {
    if (time.getEpochSecond() < 0 || time.getEpochSecond() >= YEAR_10000) {
      return time.toString();
    }
    LocalDate date = LocalDate.ofEpochDay(time.getEpochSecond() / DAY_SECONDS);
    int second = (int) (time.getEpochSecond() % DAY_SECONDS);
    byte[] text = TIME_PATTERN.clone();
    int at = putDigits(date.getYear(), text, 0, 4);
    at = putDigits(date.getMonthValue(), text, at + 1, 2);
    at = putDigits(date.getDayOfMonth(), text, at + 1, 2);
    at = putDigits(second / 3600, text, at + 1, 2);
    at = putDigits(second / 60 % 60, text, at + 1, 2);
    at = putDigits(second % 60, text, at + 1, 2);
    int nanos = time.getNano();
    if (nanos > 0) {
      at = putDigits(nanos, text, at + 1, 9);
      at -= nanos % 1_000_000 == 0 ? 6 : nanos % 1000 == 0 ? 3 : 0;
    }
    text[at] = 'Z';
    return new String(text, 0, at + 1, ISO_8859_1);
  }

  /** Writes a number with leading zeros, and returns the position after it. */
  private static int putDigits(int number, byte[] text, int from, int count) {
    for (int at = from + count - 1, rest = number; at >= from; at--, rest /= 10) {
      text[at] = (byte) ('0' + rest % 10);
    }
    return from + count;
  }

  static boolean isStructured(Object value) {
    return value instanceof Collection
        || value instanceof Map
        || value instanceof JsonNode
        || (value.getClass().isArray() && !(value instanceof byte[]));
  }

  private static String withoutExponent(String number) {
    if (number.indexOf('E') < 0) {
      return number;
    }
    BigDecimal exact = new BigDecimal(number);
    return Math.abs(exact.scale()) > MAX_PLAIN_SCALE ? number : Decimals.plain(exact);
  }
}
