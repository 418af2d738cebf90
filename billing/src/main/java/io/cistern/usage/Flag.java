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
 * Something that validation found from one time to another, both included.
 *
 * @param count how many readings it concerns; 0 if it is about the water, not about readings
 */
public record Flag(Kind kind, Instant from, Instant to, int count) {
  /** What was found. Bills store a kind by its {@link #label}. */
  public enum Kind {
    MISSING("missing"),
    NOT_BELIEVED("negative, not finite, a forecast or above max_flow, so not believed"),
    IGNORED("off the register's track, so ignored"),
    REVERSE_FLOW("a little below the one before: reverse flow, netted off"),
    ROLLOVER("past the register's rollover"),
    MAYBE_NEW_METER("low enough to be from a new meter, and gives an unusual use on the old one"),
    EXCHANGE("from a new meter, as the dated links say"),
    NETTED("negative, and netted against a rebound"),
    CATCH_UP("carrying the water of a gap, which is therefore not filled"),
    LIKELY_CATCH_UP("probably carrying the water of a gap, which is therefore not filled"),
    SOURCE_ESTIMATE("marked as estimated by the source"),
    FEW_READINGS("all that the meter has sent, which is too little to show a gap"),
    INTERPOLATED("No reading lies near the boundary, so the water is shared out evenly"),
    MAYBE_LATE("The meter may have reported late what flowed"),
    IDLE("The house may be empty or its radio stuck, since no water at all is reported"),
    UNCONFIRMED("No later read confirms the leap of the register"),
    HIGH("Far more water than usual was used"),
    ZERO("No water at all was used");

    private final String meaning;

    Kind(String meaning) {
      this.meaning = meaning;
    }

    /** Returns the name that output uses, such as {@code reverse_flow}. */
    public String label() {
      return Ascii.toLowerCase(name());
    }

    /** Returns whether it makes a bill an estimate. */
    public boolean isEstimate() {
      return this == MISSING
          || this == INTERPOLATED
          || this == LIKELY_CATCH_UP
          || this == MAYBE_NEW_METER
          || this == MAYBE_LATE
          || this == IDLE
          || this == UNCONFIRMED
          || this == SOURCE_ESTIMATE;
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
    String start = LocalTimes.show(from, zone);
    String end = LocalTimes.show(to, zone);
    return switch (count) {
      case 0 -> "%s from %s to %s".formatted(kind.meaning, start, end);
      case 1 -> "1 reading at %s is %s".formatted(start, kind.meaning);
      default -> "%d readings from %s to %s are %s".formatted(count, start, end, kind.meaning);
    };
  }
}
