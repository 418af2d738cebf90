package io.cistern.account;

import com.google.common.base.Ascii;
import io.cistern.CisternException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A meter's {@code interval}, as people type it. */
final class Spacing {
  private static final Pattern FORM =
      Pattern.compile(
          "(?:pt?)?([1-9]\\d{0,4}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)");

  private Spacing() {}

  static Duration parse(String text) {
    String lower = Ascii.toLowerCase(text);
    Matcher form = FORM.matcher(lower);
    // In ISO 8601, P1M is a month, which has no fixed length.
    if (!form.matches() || lower.matches("p\\d+m")) {
      throw new CisternException(
          "Cannot use '"
              + text
              + "' as interval: write it like 30s, 15m, 1h or 1d, or write irregular");
    }
    long count = Long.parseLong(form.group(1));
    return switch (form.group(2).charAt(0)) {
      case 's' -> Duration.ofSeconds(count);
      case 'm' -> Duration.ofMinutes(count);
      case 'h' -> Duration.ofHours(count);
      default -> Duration.ofDays(count);
    };
  }
}
