package io.cistern.output;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.time.Instant;
import java.time.LocalDate;

/**
 * Writes the {@link ValueText} of the values that readings usually have, in ASCII. The general
 * formatters would be most of the work of an export, and of importing Parquet or Avro.
 */
public final class UsualText {
  /** The length of a time with nanoseconds. */
  public static final int MOST_BYTES = 30;

  private static final int DAY = 86_400;
  private static final long YEAR_10000 = LocalDate.of(10_000, 1, 1).toEpochDay() * DAY;

  private UsualText() {}

  /**
   * Writes a time since 1970, or a double from zero up with at most three decimals, and returns the
   * position after it. For any other value it returns -1. There must be room for {@link
   * #MOST_BYTES}.
   */
  public static int put(Object value, byte[] text, int from) {
    if (value instanceof Double number) {
      return putDecimal(number, text, from);
    }
    return value instanceof Instant time ? putTime(time, text, from) : -1;
  }

  /** A decimal this short is the only one of its length to name its double. */
  private static int putDecimal(double number, byte[] text, int from) {
    int thousandths = (int) (number * 1000 + 0.5);
    if (thousandths < 0 || Double.compare(thousandths / 1000.0, number) != 0) {
      return -1;
    }
    int point = NumberOutput.outputInt(thousandths / 1000, text, from);
    int fraction = thousandths % 1000;
    putPair('.', fraction / 10, text, point);
    text[point + 3] = (byte) ('0' + fraction % 10);
    return point + (fraction % 100 == 0 ? 2 : fraction % 10 == 0 ? 3 : 4);
  }

  private static int putTime(Instant time, byte[] text, int from) {
    if (time.getEpochSecond() < 0 || time.getEpochSecond() >= YEAR_10000) {
      return -1;
    }
    LocalDate date = LocalDate.ofEpochDay(time.getEpochSecond() / DAY);
    int second = (int) (time.getEpochSecond() % DAY);
    int at = NumberOutput.outputInt(date.getYear(), text, from);
    at = putPair('-', date.getMonthValue(), text, at);
    at = putPair('-', date.getDayOfMonth(), text, at);
    at = putPair('T', second / 3600, text, at);
    at = putPair(':', second / 60 % 60, text, at);
    at = putPair(':', second % 60, text, at);
    int nanos = time.getNano();
    if (nanos > 0) {
      // A leading 1 keeps the zeros, and gives way to the point.
      int end = NumberOutput.outputInt(1_000_000_000 + nanos, text, at);
      text[at] = '.';
      at = end - (nanos % 1_000_000 == 0 ? 6 : nanos % 1000 == 0 ? 3 : 0);
    }
    text[at] = 'Z';
    return at + 1;
  }

  private static int putPair(char separator, int number, byte[] text, int at) {
    text[at] = (byte) separator;
    text[at + 1] = (byte) ('0' + number / 10);
    text[at + 2] = (byte) ('0' + number % 10);
    return at + 3;
  }
}
