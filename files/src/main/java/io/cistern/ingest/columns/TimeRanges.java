package io.cistern.ingest.columns;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cells that give a period, such as {@code 01:00-02:00} or {@code 1 Jun 2026 to 2 Jun 2026}. */
final class TimeRanges {
  private static final int MAX_LENGTH = 100;
  private static final int LARGEST_OFFSET_HOURS = 14;
  private static final Pattern SPACED =
      Pattern.compile(
          "(?iu)(.*?\\d.*?)(?:\\h+(?:to|until|till|bis|tot|a|\u00e0|-)\\h+|\\s*[\u2013\u2014]\\s*|(?<=:\\d\\dZ?|-\\d\\d)/(?=\\d{4}-))(.*\\d.*)");

  /** With a bare hyphen, a range looks the same as a time with an offset west of Greenwich. */
  private static final Pattern HYPHENED =
      Pattern.compile(
          "(?i)((?:.* )?(\\d\\d?:\\d\\d(?::\\d\\d)?(?: ?[AP]M)?)|\\d{1,4})-((\\d\\d?)(?::?\\d\\d){0,2}(?: ?[AP]M)?)");

  private static final Pattern SUFFIX = Pattern.compile(".*:\\d\\d(?![\\d:.]).*[A-Za-z+].*");

  private TimeRanges() {}

  /**
   * Returns the start of a range, and any other cell as it is.
   *
   * @param hyphened whether a bare hyphen after a time of day begins an end and not an offset
   */
  static String start(String cell, boolean hyphened) {
    if (cell.length() > MAX_LENGTH) {
      return cell;
    }
    Matcher range = SPACED.matcher(cell);
    if (range.matches()) {
      return standsAlone(range.group(1), range.group(2)) ? range.group(1) : cell;
    }
    range = HYPHENED.matcher(cell);
    return hyphened && range.matches() && standsAlone(range.group(1), range.group(3))
        ? range.group(1)
        : cell;
  }

  /**
   * "13.06.2026 - 01:00" is one time, and in "1:00 - 2:00 PM" the start lacks its half of the day.
   */
  private static boolean standsAlone(String start, String end) {
    return (start.contains(":") || !end.contains(":"))
        && (SUFFIX.matcher(start).matches() || !SUFFIX.matcher(end).matches());
  }

  /** Returns whether a column's cells are ranges. */
  static boolean areRanges(List<String> cells, boolean clocksOnly) {
    return areHyphened(cells, clocksOnly)
        || cells.stream().anyMatch(cell -> !start(cell, false).equals(cell));
  }

  /**
   * Returns whether bare hyphens make ranges. An end moves with its start, and an offset stays the
   * same. If there is only one of either, it is a range where it has a column to itself.
   */
  private static boolean areHyphened(List<String> cells, boolean clocksOnly) {
    SetMultimap<String, String> endsByStart = HashMultimap.create();
    boolean noOffset = false;
    for (String cell : cells) {
      Matcher range = HYPHENED.matcher(cell);
      if (cell.length() <= MAX_LENGTH
          && range.matches()
          && (clocksOnly || range.group(2) != null)) {
        endsByStart.put(Objects.requireNonNullElse(range.group(2), range.group(1)), range.group(3));
        noOffset |= Integer.parseInt(range.group(4)) > LARGEST_OFFSET_HOURS || cell.endsWith("M");
      }
    }
    int pairs = endsByStart.size();
    int fewest = Math.min(endsByStart.keySet().size(), Set.copyOf(endsByStart.values()).size());
    return noOffset || (pairs == 1 ? clocksOnly : pairs > 1 && 4 * fewest >= 3 * pairs);
  }
}
