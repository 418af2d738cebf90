package io.cistern.table;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.Stream;

/** The zones that files name beside their times. */
public final class ZoneNames {
  /** The abbreviations that have one meaning in practice, by their offset. */
  private static final Map<String, String> OFFSETS =
      ImmutableMap.<String, String>builder()
          .put("-10:00", "HST")
          .put("-09:00", "AKST")
          .put("-08:00", "PST AKDT")
          .put("-07:00", "MST PDT")
          .put("-06:00", "MDT")
          .put("-05:00", "EST CDT")
          .put("-04:00", "EDT")
          .put("-03:00", "ADT")
          .put("Z", "WET")
          .put("+01:00", "CET MEZ WEST")
          .put("+02:00", "CEST MESZ EET SAST")
          .put("+03:00", "EEST")
          .put("+08:00", "AWST")
          .put("+09:00", "JST")
          .put("+09:30", "ACST")
          .put("+10:00", "AEST")
          .put("+10:30", "ACDT")
          .put("+11:00", "AEDT")
          .put("+12:00", "NZST")
          .put("+13:00", "NZDT")
          .buildOrThrow();

  /** CST, for one, is kept in Chicago, in Havana and in Shanghai. */
  private static final Set<String> AMBIGUOUS = Set.of("CST", "AST", "BST", "IST", "GST", "SST");

  private ZoneNames() {}

  /** Returns whether a word is the abbreviation of some zone. */
  public static boolean isAbbreviation(String word) {
    return AMBIGUOUS.contains(word) || usual(word).isPresent();
  }

  /**
   * Returns the zone for an offset, an id such as Europe/Madrid, or an abbreviation.
   *
   * @param named the user's zone, which decides what its own abbreviations mean
   */
  public static Optional<ZoneId> find(String text, Optional<ZoneId> named) {
    try {
      return Optional.of(ZoneId.of(Labels.startsWithDigit(text) ? "+" + text : text))
          .filter(zone -> !isAbbreviation(text))
          .map(ZoneId::normalized)
          .or(() -> abbreviated(text, named));
    } catch (DateTimeException e) {
      return abbreviated(text, named);
    }
  }

  private static Optional<ZoneId> abbreviated(String word, Optional<ZoneId> named) {
    return named
        .flatMap(zone -> offsetIn(zone, word))
        .<ZoneId>map(ZoneOffset::ofTotalSeconds)
        .or(() -> usual(word));
  }

  private static Optional<ZoneId> usual(String word) {
    return OFFSETS.entrySet().stream()
        .filter(offset -> Splitter.on(' ').splitToList(offset.getValue()).contains(word))
        .map(offset -> ZoneId.of(offset.getKey()))
        .findFirst();
  }

  /** Returns the offset in seconds that one of a zone's own abbreviations stands for. */
  static Optional<Integer> offsetIn(ZoneId named, String abbreviation) {
    TimeZone zone = TimeZone.getTimeZone(named);
    return Stream.of(false, true)
        .filter(
            summer -> zone.getDisplayName(summer, TimeZone.SHORT, Locale.US).equals(abbreviation))
        .map(summer -> (zone.getRawOffset() + (summer ? zone.getDSTSavings() : 0)) / 1000)
        .findFirst();
  }
}
