package io.cistern.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import io.cistern.internal.number.Decimals;
import io.cistern.internal.text.Json;
import java.math.BigDecimal;
import java.time.Instant;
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

  private ValueText() {}

  public static String of(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof Double || value instanceof Instant) {
      byte[] text = new byte[UsualText.MOST_BYTES];
      int end = UsualText.put(value, text, 0);
      if (end > 0) {
        return new String(text, 0, end, ISO_8859_1);
      }
    }
    if (value instanceof Double number) {
      return withoutExponent(NumberOutput.toString(number, true));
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
