package io.cistern.usage;

import com.google.common.base.Ascii;
import com.google.common.math.IntMath;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Something that validation found among the readings from one time to another, both included.
 *
 * @param count how many readings it concerns
 */
public record Flag(Kind kind, Instant from, Instant to, int count) {
  /** What was found. The order of the constants is stored in bills: only ever append. */
  public enum Kind {
    MISSING("missing"),
    NOT_BELIEVED("negative, not finite or above max_flow, so not believed"),
    IGNORED("off the register's track, so ignored"),
    REVERSE_FLOW("a little below the one before: reverse flow, netted off"),
    ROLLOVER("past the register's rollover"),
    EXCHANGE("from a new meter, as the dated links say");

    private final String meaning;

    Kind(String meaning) {
      this.meaning = meaning;
    }

    /** Returns the name that output uses, such as {@code reverse_flow}. */
    public String label() {
      return Ascii.toLowerCase(name());
    }
  }

  /** Returns the first flags up to a limit, and then one for all the others of each kind. */
  public static List<Flag> condense(List<Flag> flags, int limit) {
    if (flags.size() <= limit) {
      return flags;
    }
    List<Flag> few = new ArrayList<>(flags.subList(0, limit));
    Map<Kind, Flag> rest = new LinkedHashMap<>();
    for (Flag flag : flags.subList(limit, flags.size())) {
      rest.merge(
          flag.kind,
          flag,
          (a, b) -> new Flag(a.kind, a.from, b.to, IntMath.saturatedAdd(a.count, b.count)));
    }
    few.addAll(rest.values());
    return few;
  }

  public boolean covers(Instant time) {
    return !time.isBefore(from) && !time.isAfter(to);
  }

  /** Returns a sentence about it, with times in the zone. */
  public String describe(ZoneId zone) {
    return count == 1
        ? "1 reading at %s is %s".formatted(LocalTimes.show(from, zone), kind.meaning)
        : "%d readings from %s to %s are %s"
            .formatted(count, LocalTimes.show(from, zone), LocalTimes.show(to, zone), kind.meaning);
  }
}
