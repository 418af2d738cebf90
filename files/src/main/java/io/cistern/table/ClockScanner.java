package io.cistern.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a time of day, with its fraction, AM or PM, and offset if it has them. */
final class ClockScanner {
  private static final Pattern HALF_DAY = Pattern.compile("([AP])\\.? ?M\\.?\\s*(.*)");

  private static final long MIDNIGHT = ByteSearch.word("00:00:00".getBytes(UTF_8), 0);

  /**
   * Checks eight characters at once: added to a clock's digits, it sets the high bit of each digit
   * that exceeds the one at its place in 29:59:59.
   */
  private static final long UP_TO_LIMITS =
      ~ByteSearch.HIGH_BITS - (ByteSearch.word("29:59:59".getBytes(UTF_8), 0) ^ MIDNIGHT);

  private final Optional<ZoneId> zone;
  private final Map<String, Optional<Integer>> offsets = new HashMap<>();
  private int at;
  private int seconds;
  private int nanos;
  private boolean local;

  ClockScanner(Optional<ZoneId> zone) {
    this.zone = zone;
  }

  /** Returns the seconds since midnight, less the offset if there is one. */
  int seconds() {
    return seconds;
  }

  int nanos() {
    return nanos;
  }

  boolean isLocal() {
    return local;
  }

  /**
   * Returns whether the bytes are a time of day.
   *
   * @param alone whether it has a column to itself, where a spreadsheet drops the 0 of 0830
   */
  boolean scan(byte[] text, int from, int to, boolean alone) {
    return scanUsual(text, from, to) || scanAny(text, from, to, alone);
  }

  /** Reads {@code 08:30:00} or {@code 08:30:00Z} as one word. */
  private boolean scanUsual(byte[] text, int from, int to) {
    local = to - from == Long.BYTES;
    if (!local && (to - from != Long.BYTES + 1 || text[to - 1] != 'Z')) {
      return false;
    }
    long digits = ByteSearch.word(text, from) ^ MIDNIGHT;
    long pairs = digits * 10 + (digits >>> Byte.SIZE);
    int hour = (int) pairs & 0xff;
    seconds = hour * 3600 + ((int) (pairs >>> 24) & 0xff) * 60 + ((int) (pairs >>> 48) & 0xff);
    nanos = 0;
    return ((digits | (digits + UP_TO_LIMITS)) & ByteSearch.HIGH_BITS) == 0 && hour < 24;
  }

  private boolean scanAny(byte[] text, int from, int to, boolean alone) {
    at = from;
    int hour = number(text, to, 6);
    int width = at - from;
    int minute = 0;
    int second = 0;
    boolean hasSeconds = width > 4;
    if (width == 0 || (width > 2 && width % 2 == 1 && !alone)) {
      return false;
    } else if (width > 2) {
      second = hasSeconds ? hour % 100 : 0;
      minute = (hasSeconds ? hour / 100 : hour) % 100;
      hour /= hasSeconds ? 10_000 : 100;
    } else if (at < to && (text[at] == ':' || (text[at] == '.' && !alone))) {
      byte separator = text[at++];
      // Where numbers are padded with a zero, a lone digit means that the line was cut short.
      boolean padded = text[from] == '0' && width == 2;
      minute = part(text, to, padded);
      padded |= minute < 10 && text[at - 2] == '0';
      hasSeconds = at < to && text[at] == separator;
      if (hasSeconds) {
        at++;
        second = part(text, to, padded);
      }
    } else if (at == to && !alone) {
      return false;
    }
    nanos = hasSeconds ? fraction(text, to) : 0;
    seconds = hour * 3600 + minute * 60 + second;
    local = true;
    boolean valid = hour < 24 || (seconds == 24 * 3600 && nanos == 0);
    return valid && minute < 60 && second < 60 && (at == to || suffix(text, to, hour));
  }

  /** Returns minutes or seconds, or 60 if there are none. */
  private int part(byte[] text, int to, boolean twoDigits) {
    int start = at;
    int number = number(text, to, 2);
    return at - start < (twoDigits ? 2 : 1) ? 60 : number;
  }

  private int number(byte[] text, int to, int maxDigits) {
    int number = 0;
    int next = at;
    for (int end = Math.min(to, next + maxDigits);
        next < end && TimeScanner.isDigit(text[next]);
        next++) {
      number = number * 10 + text[next] - '0';
    }
    at = next;
    return number;
  }

  private int fraction(byte[] text, int to) {
    if (at + 1 >= to || (text[at] != '.' && text[at] != ',')) {
      return 0;
    }
    int start = ++at;
    int fraction = number(text, to, 9);
    for (int digits = at - start; digits < 9; digits++) {
      fraction *= 10;
    }
    return fraction;
  }

  private boolean suffix(byte[] text, int to, int hour) {
    while (at < to && text[at] == ' ') {
      at++;
    }
    int length = to - at;
    if (length == 1 && text[at] == 'Z') {
      local = false;
      return true;
    }
    if (length == 2 && text[at + 1] == 'M' && (text[at] == 'A' || text[at] == 'P')) {
      return halfDay(hour, text[at] == 'P');
    }
    if (length == 6 && text[at + 3] == ':' && (text[at] == '+' || text[at] == '-')) {
      int sign = text[at++] == '-' ? -1 : 1;
      int hours = number(text, to, 2);
      boolean colon = text[at++] == ':';
      int minutes = number(text, to, 2);
      seconds -= sign * (hours * 3600 + minutes * 60);
      local = false;
      return colon && at == to && hours <= 18 && minutes < 60;
    }
    if (length > 64) {
      return false;
    }
    String rest = Labels.clean(new String(text, at, length, UTF_8)).toUpperCase(Locale.ROOT);
    Matcher half = HALF_DAY.matcher(rest);
    if (half.matches()) {
      return halfDay(hour, half.group(1).equals("P")) && offset(half.group(2));
    }
    return offset(rest);
  }

  private boolean halfDay(int hour, boolean afternoon) {
    seconds += ((afternoon ? 12 : 0) - (hour == 12 ? 12 : 0)) * 3600;
    return hour <= 12;
  }

  private boolean offset(String text) {
    if (text.isEmpty()) {
      return true;
    }
    if (offsets.size() > 100) {
      offsets.clear();
    }
    Optional<Integer> offset = offsets.computeIfAbsent(text, this::findOffset);
    seconds -= offset.orElse(0);
    local = false;
    return offset.isPresent();
  }

  private Optional<Integer> findOffset(String text) {
    String id =
        text.replaceFirst("\\s*(\\[.*]|(?<=\\d) [A-Z]{3,4})$", "")
            .replaceFirst("^(UTC|GMT)\\s*", "");
    try {
      return Optional.of(ZoneOffset.of(id.isEmpty() ? "Z" : id).getTotalSeconds());
    } catch (DateTimeException e) {
      // Abbreviations mean different offsets around the world, so only the named zone's are read.
      return zone.flatMap(named -> ZoneNames.offsetIn(named, text));
    }
  }
}
