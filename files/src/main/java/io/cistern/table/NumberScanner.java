package io.cistern.table;

import static io.cistern.table.ByteSearch.ONES;
import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.cistern.internal.number.Decimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.Normalizer;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/**
 * Reads decimal numbers from bytes, with a point or a comma as the decimal mark. The plain forms
 * make no object. The result of the last scan is kept, so each thread needs a scanner of its own.
 */
public final class NumberScanner {
  /** What {@link #thousandths} returns for a number that is negative, large or finer. */
  public static final int NO_THOUSANDTHS = -1;

  private static final Set<String> MISSING =
      Set.of(
          "",
          "nan",
          "-nan",
          "na",
          "n/a",
          "#n/a",
          "n.a.",
          "null",
          "none",
          "unavailable",
          "unknown",
          "-",
          "--",
          "---",
          "\\n");
  private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(inity)?");
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d{1,4})?");
  private static final Pattern GROUPED =
      Pattern.compile("[+-]?[1-9]\\d{0,2}([, '])\\d{3}(?:\\1\\d{3})*+(\\.\\d*+)?");
  private static final int MAX_LENGTH = 400;

  /** The most digits that a long always holds. */
  private static final int LONG_DIGITS = 18;

  /** Every decimal with fewer digits than this one survives a trip through a double. */
  private static final long SAFE_DIGITS = 1_000_000_000_000_000L;

  private static final long EXACT_WHOLES = 1L << 53;

  private static final double[] POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

  private static final int[] TO_THOUSANDTHS = {1000, 100, 10, 1};
  private static final int MOST_SHORT_DIGITS = Integer.MAX_VALUE / 1000;

  private int thousandths;
  private double value;
  private boolean whole;
  private boolean rounded;
  private boolean grouped;

  /** Returns whether the bytes are a word for a missing value, such as {@code NAN}. */
  public static boolean isMissing(byte[] text, int from, int to) {
    return to - from <= 16
        && MISSING.contains(Ascii.toLowerCase(new String(text, from, to - from, UTF_8).strip()));
  }

  /** Returns whether text is a number with either decimal mark. */
  public static boolean isNumber(String cell) {
    byte[] text = cell.getBytes(UTF_8);
    NumberScanner scanner = new NumberScanner();
    return scanner.scan(text, 0, text.length, '.') || scanner.scan(text, 0, text.length, ',');
  }

  /** Returns whether the bytes are a number with this decimal mark, and if so keeps it. */
  public boolean scan(byte[] text, int from, int to, char mark) {
    return scanShort(text, from, to, mark) || scanAny(text, from, to, mark);
  }

  /** Reads up to eight digits and a mark as one word, with no branch on how many there are. */
  private boolean scanShort(byte[] text, int from, int to, char mark) {
    int length = to - from;
    if (length < 1 || length > Long.BYTES || from > text.length - Long.BYTES) {
      return false;
    }
    // The last character is the highest byte, and zeros come in below the first.
    long digits = (ByteSearch.word(text, from) ^ ('0' * ONES)) << (Long.SIZE - Byte.SIZE * length);
    long others = (digits | (digits + (0x7f - 9) * ONES)) & ByteSearch.HIGH_BITS;
    int decimals = 0;
    if (others != 0) {
      int markAt = Long.numberOfTrailingZeros(others) - 7;
      digits ^= (long) (mark ^ '0') << markAt;
      if ((others & (others - 1)) != 0 || (byte) (digits >>> markAt) != 0 || length == 1) {
        return false;
      }
      long before = digits & ((1L << markAt) - 1);
      digits += (before << Byte.SIZE) - before;
      decimals = 7 - (markAt >>> 3);
    }
    digits = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
    digits = (digits * 100 + (digits >>> 16)) & 0x0000ffff0000ffffL;
    int number = (int) (digits * 10_000 + (digits >>> 32));
    thousandths = thousandthsOf(number, decimals);
    if (thousandths == NO_THOUSANDTHS) {
      value = number / POWERS[decimals];
    }
    whole = others == 0;
    rounded = false;
    grouped = false;
    return true;
  }

  private static int thousandthsOf(long digits, int decimals) {
    return decimals < TO_THOUSANDTHS.length && digits < MOST_SHORT_DIGITS
        ? (int) digits * TO_THOUSANDTHS[decimals]
        : NO_THOUSANDTHS;
  }

  private boolean scanAny(byte[] text, int from, int to, char mark) {
    thousandths = NO_THOUSANDTHS;
    boolean negative = from < to && text[from] == '-';
    int first = negative ? from + 1 : from;
    int markAt = -1;
    long digits = 0;
    for (int at = first; at < to; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (text[at] == mark && markAt < 0) {
        markAt = at;
      } else if ((text[at] | 0x20) == 'e'
          && mark == '.'
          && at - first > (markAt < 0 ? 0 : 1)
          && at - first <= 15) {
        return scanExponent(text, from, at, to);
      } else {
        return (text[at] | 0x20) != 'n' && scanUnusual(text, from, to, mark);
      }
    }
    int count = markAt < 0 ? to - first : to - first - 1;
    if (count == 0 || count > LONG_DIGITS) {
      return scanUnusual(text, from, to, mark);
    }
    int decimals = markAt < 0 ? 0 : to - markAt - 1;
    double scale = POWERS[decimals];
    thousandths = negative ? NO_THOUSANDTHS : thousandthsOf(digits, decimals);
    double magnitude;
    if (digits < SAFE_DIGITS || (markAt < 0 && digits <= EXACT_WHOLES)) {
      // Both operands are exact, so the quotient is the nearest double.
      magnitude = (double) digits / scale;
      rounded = false;
    } else if (mark == '.' && markAt >= 0) {
      magnitude = JavaDoubleParser.parseDouble(text, first, to - first);
      double product = magnitude * scale;
      long near = (long) product;
      double rest = product - (double) near + Math.fma(magnitude, scale, -product);
      rounded = Math.abs((double) (digits - near) - rest) > 0.5;
    } else {
      return scanUnusual(text, from, to, mark);
    }
    value = negative ? -magnitude : magnitude;
    whole = markAt < 0;
    grouped = false;
    return true;
  }

  /** Reads a short number with an exponent of one or two digits, which no double can spoil. */
  private boolean scanExponent(byte[] text, int from, int letter, int to) {
    int digits =
        letter + 1 < to && (text[letter + 1] == '-' || text[letter + 1] == '+')
            ? letter + 2
            : letter + 1;
    if (digits == to
        || to - digits > 2
        || !TimeScanner.isDigit(text[digits])
        || !TimeScanner.isDigit(text[to - 1])) {
      return scanUnusual(text, from, to, '.');
    }
    value = JavaDoubleParser.parseDouble(text, from, to - from);
    whole = false;
    rounded = false;
    grouped = false;
    return true;
  }

  private boolean scanUnusual(byte[] bytes, int from, int to, char mark) {
    if (to - from > MAX_LENGTH) {
      return false;
    }
    String text = withPoint(new String(bytes, from, to - from, UTF_8), mark);
    rounded = false;
    grouped = false;
    if (!PLAIN.matcher(text).matches()) {
      if (INFINITY.matcher(text).matches()) {
        value = text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        whole = false;
        return true;
      }
      Matcher groups = GROUPED.matcher(text);
      if (!groups.matches()) {
        return false;
      }
      grouped = true;
      text = text.replace(groups.group(1), "");
    }
    value = JavaDoubleParser.parseDouble(text);
    whole = CharMatcher.anyOf(".eE").matchesNoneOf(text);
    if (Double.isFinite(value) && (text.length() > 15 || Math.abs(value) < Double.MIN_NORMAL)) {
      BigDecimal written = new BigDecimal(text).stripTrailingZeros();
      BigDecimal held = new BigDecimal(value).round(new MathContext(written.precision()));
      rounded =
          (whole || held.compareTo(written) != 0)
              && Decimals.shortest(value).compareTo(written) != 0;
    }
    return Double.isFinite(value);
  }

  /** Returns typed text in ASCII, with a point as its decimal mark and a comma for the other. */
  public static String withPoint(String typed, char mark) {
    char[] text = Normalizer.normalize(typed, Normalizer.Form.NFKC).strip().toCharArray();
    for (int i = 0; i < text.length; i++) {
      text[i] =
          switch (text[i]) {
            case '\u2212' -> '-';
            case '\u2019' -> '\'';
            case '.', ',' -> text[i] == mark ? '.' : ',';
            default -> text[i];
          };
    }
    return new String(text);
  }

  public double value() {
    return thousandths == NO_THOUSANDTHS ? value : thousandths / 1000.0;
  }

  /** Returns the whole number that gives {@link #value} when divided by 1000.0, if it is short. */
  public int thousandths() {
    return thousandths;
  }

  /** Returns whether the number was written without a fraction or an exponent. */
  public boolean isWhole() {
    return whole;
  }

  /** Returns whether the number has digits that {@link #value} does not keep. */
  public boolean isRounded() {
    return rounded;
  }

  /** Returns whether the number had marks between its thousands. */
  public boolean isGrouped() {
    return grouped;
  }
}
