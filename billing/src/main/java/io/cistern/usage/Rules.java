package io.cistern.usage;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import com.google.common.collect.Comparators;
import io.cistern.Settings;
import io.cistern.account.Meter;
import io.cistern.column.Nanos;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The thresholds of validation. A bill keeps those that it was made with. Immutable. */
public final class Rules {
  /** A threshold, whose setting is {@code cistern.validation.} and its {@link #key}. */
  public enum Threshold {
    MAX_MISSING_PERCENT(10),
    REVERSE_LITERS(100),
    MAX_FLOW(20_000),
    FLOW_SECONDS(300),
    EQUAL_SPACINGS(8),
    CLIMBING_READINGS(24),
    WINDOW_HOURS(72),
    LINK_WINDOW_HOURS(24),
    GRACE_SECONDS(30),
    USUAL_LITERS(1000),
    HIGH_TIMES(3),
    OUTLIER_TIMES(5),
    EXCESS_LITERS(10_000),
    SILENCE_TIMES(5),
    MAX_FLOW_DAYS(3),
    IDLE_DAYS(3);

    private final int standard;

    Threshold(int standard) {
      this.standard = standard;
    }

    /** Returns its name, such as {@code max.flow}. */
    public String key() {
      return Ascii.toLowerCase(name()).replace('_', '.');
    }
  }

  public static final Rules STANDARD = of(Map.of());

  /** What a limit is exceeded by before it counts, so that rounding of doubles decides nothing. */
  static final double SLACK_LITERS = 1e-6;

  private static final Duration SHORTEST_MONTH = Duration.ofDays(27);

  private final Map<Threshold, Integer> values;
  private final Map<String, Integer> changes = new TreeMap<>();

  private Rules(Function<Threshold, Optional<Integer>> given) {
    this.values = new EnumMap<>(Threshold.class);
    for (Threshold threshold : Threshold.values()) {
      int value = given.apply(threshold).orElse(threshold.standard);
      values.put(threshold, value);
      if (value != threshold.standard) {
        changes.put(threshold.key(), value);
      }
    }
  }

  /** Reads the {@code cistern.validation.*} settings. */
  public static Rules of(Settings settings) {
    return new Rules(
        threshold -> settings.get("cistern.validation." + threshold.key(), Rules::parse));
  }

  /** Takes thresholds by their {@link Threshold#key}. The others have their defaults. */
  public static Rules of(Map<String, Integer> byKey) {
    return new Rules(threshold -> Optional.ofNullable(byKey.get(threshold.key())));
  }

  /** Returns these rules with another's changes in the thresholds that they leave as they are. */
  public Rules over(Rules other) {
    if (other.changes.isEmpty()) {
      return this;
    }
    Map<String, Integer> both = new HashMap<>(other.changes);
    both.putAll(changes);
    return of(both);
  }

  /** Returns the thresholds that differ from their defaults, by {@link Threshold#key}. */
  public Map<String, Integer> changes() {
    return Collections.unmodifiableMap(changes);
  }

  int get(Threshold threshold) {
    return Objects.requireNonNull(values.get(threshold));
  }

  /** Returns the litres an hour above which a meter's reading is not believed. */
  double maxFlow(Meter meter) {
    return meter.maxFlow().map(BigDecimal::doubleValue).orElse((double) get(Threshold.MAX_FLOW));
  }

  /** Returns the most litres that can be believed to flow in a time. */
  double mostLiters(double maxFlow, long nanos) {
    long judged = Math.max(nanos, get(Threshold.FLOW_SECONDS) * Nanos.PER_SECOND);
    return maxFlow * (double) judged / Nanos.PER_HOUR + SLACK_LITERS;
  }

  /**
   * Returns how far from a period's end a read may lie and still stand for it: a tenth of the
   * period at most, where every month counts as 30 days or more.
   */
  long window(Duration period) {
    Duration counted =
        period.compareTo(SHORTEST_MONTH) >= 0
            ? Comparators.max(period, Duration.ofDays(30))
            : period;
    return Comparators.min(Duration.ofHours(get(Threshold.WINDOW_HOURS)), counted.dividedBy(10))
        .toNanos();
  }

  /** Returns how far from a link's start or end a read may lie and still stand for it. */
  long linkWindow() {
    return get(Threshold.LINK_WINDOW_HOURS) * Nanos.PER_HOUR;
  }

  private static int parse(String text) {
    int value = Integer.parseInt(text);
    Preconditions.checkArgument(value >= 0);
    return value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rules that && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return changes.hashCode();
  }

  @Override
  public String toString() {
    return changes.toString();
  }
}
