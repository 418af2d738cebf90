package io.cistern.ingest.columns;

import io.cistern.table.TimeScanner;
import io.cistern.table.TimeStyle;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises the header of a file with a row for each day and a column for each interval. */
final class DayIntervals {
  private static final int DAY_SECONDS = 86_400;
  private static final int FEWEST = 4;
  private static final Set<Integer> NUMBERED_COUNTS = Set.of(24, 48, 96, 144, 288);
  private static final Pattern NUMBERED =
      Pattern.compile("(?i)(?:h|he|hr|hour|hora|stunde|interval|int|period|hh)?[ _]?(\\d{1,3})");

  private DayIntervals() {}

  /** Returns when each interval starts, in seconds after midnight, by its column; or nothing. */
  static Map<Integer, Integer> find(List<String> names) {
    Map<Integer, Integer> starts = byClock(names);
    return starts.size() >= FEWEST ? starts : byNumber(names);
  }

  /** Times that run from one step after midnight up to midnight are the intervals' ends. */
  private static Map<Integer, Integer> byClock(List<String> names) {
    TimeScanner time = new TimeScanner(TimeStyle.PLAIN, Optional.empty(), Optional.empty());
    NavigableMap<Integer, Integer> times = new TreeMap<>();
    boolean ranges = false;
    for (int column = 0; column < names.size(); column++) {
      // The hour that repeats in the autumn may have a second column, named like "02:00 (2)".
      String name = names.get(column).replaceFirst(" \\(\\d\\)$", "");
      String start = TimeRanges.start(name, true);
      if (TimeColumns.looksLikeClock(start) && time.scan("1970-01-01 " + start) && time.isLocal()) {
        // After 23:00, 00:00 is on the next day.
        int seconds = (int) time.seconds();
        boolean nextDay =
            times.size() > 1 && times.lastEntry().getValue() - seconds > DAY_SECONDS / 2;
        times.put(column, nextDay ? seconds + DAY_SECONDS : seconds);
        ranges |= !start.equals(name);
      }
    }
    if (times.size() < FEWEST || ranges) {
      return times;
    }
    int step = Collections.min(times.values());
    if (Collections.max(times.values()) == DAY_SECONDS) {
      times.replaceAll((column, end) -> end - step);
    }
    return times;
  }

  private static Map<Integer, Integer> byNumber(List<String> names) {
    Map<Integer, Integer> places = new TreeMap<>();
    int first = 0;
    for (int column = 0; column < names.size(); column++) {
      Matcher name = NUMBERED.matcher(names.get(column));
      if (name.matches()) {
        int number = Integer.parseInt(name.group(1));
        first = places.isEmpty() ? number : first;
        if (first > 1 || number != first + places.size()) {
          return Map.of();
        }
        places.put(column, places.size());
      }
    }
    if (!NUMBERED_COUNTS.contains(places.size())) {
      return Map.of();
    }
    int step = DAY_SECONDS / places.size();
    places.replaceAll((column, place) -> place * step);
    return places;
  }
}
