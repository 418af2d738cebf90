package io.cistern.ingest.columns;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds rows of totals that have no label: a first or last row whose period covers its sensor's
 * others.
 */
final class TotalRows {
  /** The periods of one sensor's rows. Times are seconds on whichever clock the file keeps. */
  private static final class Periods {
    private final long firstLine;
    private final long firstStart;
    private final long firstEnd;
    // These three are of the rows after the first.
    private long earliestStart = Long.MAX_VALUE;
    private long latestStart = Long.MIN_VALUE;
    private long latestEnd = Long.MIN_VALUE;

    Periods(long line, long start, long end) {
      firstLine = line;
      firstStart = start;
      firstEnd = end;
    }

    boolean areCoveredBy(long start, long end) {
      return start == Math.min(firstStart, earliestStart)
          && Math.max(firstStart, latestStart) > start
          && latestEnd != Long.MIN_VALUE
          && end >= Math.max(firstEnd, latestEnd);
    }

    boolean firstCoversTheRest() {
      return firstStart == earliestStart && latestStart > earliestStart && firstEnd >= latestEnd;
    }
  }

  private final Map<List<String>, Periods> series = new HashMap<>();
  private final Set<Long> lines = new TreeSet<>();

  /** Takes a row, given the cells that name its sensor and channel. */
  void see(List<String> key, long line, long start, long end) {
    Periods known = series.putIfAbsent(key, new Periods(line, start, end));
    if (known != null && known.areCoveredBy(start, end)) {
      lines.add(line);
    } else if (known != null) {
      known.earliestStart = Math.min(known.earliestStart, start);
      known.latestStart = Math.max(known.latestStart, start);
      known.latestEnd = Math.max(known.latestEnd, end);
    }
  }

  /** Returns the lines of the totals, in order. */
  Set<Long> lines() {
    series.values().stream()
        .filter(Periods::firstCoversTheRest)
        .forEach(periods -> lines.add(periods.firstLine));
    return lines;
  }
}
