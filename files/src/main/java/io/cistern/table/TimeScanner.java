package io.cistern.table;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.column.Nanos;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads times of one {@link TimeStyle} from bytes. The result of the last scan is kept, so each
 * thread needs a scanner of its own.
 *
 * <p>With the formatters of java.time in place of this and its date and clock scanners, a whole
 * import of times like 3/13/2026 8:15 AM took 60% more processor time.
 */
public final class TimeScanner {
  private static final int DAY = 86_400;

  /** More than a year of quarter hours drifts, and less than a step at 20 readings a second. */
  private static final double MOST_DRIFT_SECONDS = 0.04;

  private static final long DAYS_1900_TO_1970 = 25_569;
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?\\d{1,20}([.,]\\d{1,20})?([eE]\\+?\\d\\d?)?");
  private static final BigDecimal SECONDS_LIMIT = BigDecimal.TEN.pow(12);

  private final TimeStyle style;
  private final Optional<TimeUnit> precision;
  private final DateScanner date;
  private final ClockScanner clock;
  private long seconds;
  private int nanos;
  private boolean local;
  private boolean hasClock;

  /**
   * The text of the time that is kept, if its length is not 0. A file sorted by time repeats it.
   */
  private final long[] last = new long[4];

  private int lastLength;

  /**
   * Creates a scanner.
   *
   * @param precision the unit of epoch times; if empty, the one that puts them in 1973 to 2286
   * @param zone the zone whose abbreviations may follow a time
   */
  public TimeScanner(TimeStyle style, Optional<TimeUnit> precision, Optional<ZoneId> zone) {
    this.style = style;
    this.precision = precision;
    this.date = new DateScanner(style);
    this.clock = new ClockScanner(zone);
  }

  /** Returns whether the bytes are a time, and if so keeps it. */
  public boolean scan(byte[] text, int from, int to) {
    int length = to - from;
    if (length < Long.BYTES || length > 4 * Long.BYTES) {
      lastLength = 0;
      return scanAnew(text, from, to);
    }
    int end = to - Long.BYTES;
    long first = ByteSearch.word(text, from);
    long second = ByteSearch.word(text, Math.min(from + Long.BYTES, end));
    long third = ByteSearch.word(text, Math.min(from + 2 * Long.BYTES, end));
    long fourth = ByteSearch.word(text, end);
    if (length == lastLength
        && ((first ^ last[0]) | (second ^ last[1]) | (third ^ last[2]) | (fourth ^ last[3])) == 0) {
      return true;
    }
    last[0] = first;
    last[1] = second;
    last[2] = third;
    last[3] = fourth;
    lastLength = scanAnew(text, from, to) ? length : 0;
    return lastLength > 0;
  }

  private boolean scanAnew(byte[] text, int from, int to) {
    if (style == TimeStyle.EPOCH) {
      return scanEpoch(text, from, to);
    } else if (style == TimeStyle.SERIAL) {
      return scanSerial(text, from, to);
    }
    int at = style == TimeStyle.COMPACT ? compactDate(text, from, to) : date.scan(text, from, to);
    if (at < 0) {
      return false;
    }
    while (at < to && !isDigit(text[at]) && (text[at] == 'T' || " t,_-".indexOf(text[at]) >= 0)) {
      at++;
    }
    seconds = date.epochDay() * DAY;
    nanos = 0;
    local = true;
    hasClock = false;
    return at == to || addClock(text, at, to, style == TimeStyle.COMPACT);
  }

  /** Adds a time of day from a cell of its own to the date that was just read. */
  public boolean scanClock(byte[] text, int from, int to) {
    lastLength = 0;
    return isMidnight() && addClock(text, from, to, true);
  }

  private boolean addClock(byte[] text, int from, int to, boolean alone) {
    if (!clock.scan(text, from, to, alone)) {
      return false;
    }
    seconds += clock.seconds();
    nanos = clock.nanos();
    local = clock.isLocal();
    hasClock = true;
    return true;
  }

  private int compactDate(byte[] text, int from, int to) {
    int length = to - from;
    long digits =
        length >= 8 && length <= 14 && length % 2 == 0 && digits(text, from, to) >= 0
            ? digits(text, from, from + 8)
            : -1;
    int year = (int) (digits / 10_000);
    return year >= 1900
            && year < 2100
            && date.use(year, (int) (digits / 100 % 100), (int) (digits % 100))
        ? from + 8
        : -1;
  }

  private boolean scanEpoch(byte[] text, int from, int to) {
    local = false;
    hasClock = true;
    long count = digits(text, from, to);
    BigDecimal exact = count < 0 ? decimal(text, from, to) : null;
    if (count < 0 && exact == null) {
      return false;
    }
    long secondsPerUnit = precision.isPresent() ? precision.get().toSeconds(1) : 0;
    if (secondsPerUnit > 1) {
      BigDecimal units = exact == null ? BigDecimal.valueOf(count) : exact;
      return use(units.multiply(BigDecimal.valueOf(secondsPerUnit)), 9);
    }
    long perSecond = perSecond(exact == null ? (double) count : exact.doubleValue());
    if (perSecond == 0) {
      return false;
    }
    if (exact != null) {
      // A spreadsheet that writes 1.77235E+12 has dropped the end of the time.
      return exact.scale() >= -1 && use(exact.divide(BigDecimal.valueOf(perSecond)), 9);
    }
    seconds = count / perSecond;
    nanos = (int) (count % perSecond * (Nanos.PER_SECOND / perSecond));
    return true;
  }

  /** Returns how many units of an epoch time make a second, or 0 if that cannot be told. */
  private long perSecond(double count) {
    if (precision.isPresent()) {
      return precision.get().convert(1, TimeUnit.SECONDS);
    }
    for (long units = 1; units <= Nanos.PER_SECOND; units *= 1000) {
      if (count >= 1e8 * (double) units && count < 1e10 * (double) units) {
        return units;
      }
    }
    return 0;
  }

  private boolean scanSerial(byte[] text, int from, int to) {
    BigDecimal days = decimal(text, from, to);
    if (days == null || days.doubleValue() < 20_000 || days.doubleValue() > 80_000) {
      return false;
    }
    local = true;
    hasClock = days.scale() > 0;
    // Only nine decimals of a day or more tell milliseconds apart.
    BigDecimal time =
        days.subtract(BigDecimal.valueOf(DAYS_1900_TO_1970)).multiply(BigDecimal.valueOf(DAY));
    return use(time, days.scale() < 9 || hasDrifted(time.doubleValue()) ? 0 : 3);
  }

  /**
   * Returns whether a spreadsheet's time is a whole second but for the error that a formula like
   * {@code =A2+1/96} gathers, which would put midnight on the day before.
   */
  static boolean hasDrifted(double seconds) {
    return Math.abs(seconds - Math.rint(seconds)) < MOST_DRIFT_SECONDS;
  }

  private boolean use(BigDecimal time, int decimals) {
    if (time.abs().compareTo(SECONDS_LIMIT) > 0) {
      return false;
    }
    BigDecimal near = time.setScale(decimals, RoundingMode.HALF_UP);
    seconds = near.setScale(0, RoundingMode.FLOOR).longValue();
    nanos = near.subtract(BigDecimal.valueOf(seconds)).movePointRight(9).intValue();
    return true;
  }

  private static @Nullable BigDecimal decimal(byte[] text, int from, int to) {
    String number = new String(text, from, to - from, US_ASCII);
    return DECIMAL.matcher(number).matches() ? new BigDecimal(number.replace(',', '.')) : null;
  }

  /** Returns the number that the bytes spell, or a negative one if they are not all digits. */
  private static long digits(byte[] text, int from, int to) {
    long number = 0;
    for (int at = from; at < to; at++) {
      if (!isDigit(text[at])) {
        return -1;
      }
      number = number * 10 + text[at] - '0';
    }
    return from == to || to - from > 19 ? -1 : number;
  }

  static boolean isDigit(byte next) {
    return next >= '0' && next <= '9';
  }

  /** Returns whether text is a time, and if so keeps it. */
  public boolean scan(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return scan(bytes, 0, bytes.length);
  }

  /** Returns the seconds since 1970: on the wall clock if {@link #isLocal}, else in UTC. */
  public long seconds() {
    return seconds;
  }

  public int nanos() {
    return nanos;
  }

  /** Returns whether the time has no offset, and so needs a zone. */
  public boolean isLocal() {
    return local;
  }

  /** Returns whether more than a date was written. */
  public boolean hasClock() {
    return hasClock;
  }

  /** Returns whether the time is the start of a local day. */
  public boolean isMidnight() {
    return local && nanos == 0 && seconds % DAY == 0;
  }
}
