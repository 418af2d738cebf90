package io.cistern.usage;

import com.google.common.base.Preconditions;
import io.cistern.Settings;
import io.cistern.account.Meter;
import io.cistern.column.Nanos;
import java.math.BigDecimal;

/**
 * The thresholds of validation. A bill keeps those that it was made with.
 *
 * @param maxMissingPercent how much of an interval meter's readings may be estimated
 * @param reverseLiters the largest fall of a register that is reverse flow
 * @param maxFlow litres an hour above which a reading is not believed, unless its meter says
 * @param flowSeconds the least time over which a flow is judged
 * @param equalSpacings how many equal spacings make a meter regular
 * @param climbingReadings how many readings that never fall give a register away
 */
public record Rules(
    int maxMissingPercent,
    int reverseLiters,
    int maxFlow,
    int flowSeconds,
    int equalSpacings,
    int climbingReadings) {
  public static final Rules STANDARD = of(Settings.NONE);

  private static final double NANOS_PER_HOUR = 3600e9;

  /**
   * What a limit is exceeded by before it counts, so that the rounding of doubles decides nothing.
   */
  static final double SLACK_LITERS = 1e-6;

  /** Reads the {@code cistern.validation.*} settings. */
  public static Rules of(Settings settings) {
    return new Rules(
        get(settings, "max.missing.percent", 10),
        get(settings, "reverse.liters", 100),
        get(settings, "max.flow", 20_000),
        get(settings, "flow.seconds", 300),
        get(settings, "equal.spacings", 8),
        get(settings, "climbing.readings", 24));
  }

  double litersPerNano(Meter meter) {
    return meter.maxFlow().map(BigDecimal::doubleValue).orElse((double) maxFlow) / NANOS_PER_HOUR;
  }

  /** Returns the most litres that can be believed to flow in a time. */
  double mostLiters(double litersPerNano, long nanos) {
    return litersPerNano * (double) Math.max(nanos, flowSeconds * Nanos.PER_SECOND) + SLACK_LITERS;
  }

  private static int get(Settings settings, String name, int standard) {
    return settings
        .get(
            "cistern.validation." + name,
            text -> {
              int value = Integer.parseInt(text);
              Preconditions.checkArgument(value >= 0);
              return value;
            })
        .orElse(standard);
  }
}
