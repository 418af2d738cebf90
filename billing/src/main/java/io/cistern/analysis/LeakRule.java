package io.cistern.analysis;

import io.cistern.CisternException;
import io.cistern.Settings;

/**
 * What counts as a leak.
 *
 * @param hours for how many hours in a row water must flow
 * @param minFlow the least litres in each of them; at 0, any flow counts
 */
public record LeakRule(int hours, double minFlow) {
  public LeakRule {
    if (hours < 1) {
      throw new CisternException("Cannot look for leaks of " + hours + " hours");
    }
    if (!Double.isFinite(minFlow) || minFlow < 0) {
      throw new CisternException("Cannot look for leaks of " + minFlow + " litres an hour");
    }
  }

  /** Reads {@code cistern.leak.hours} and {@code cistern.leak.min.flow}: 48 and 0 unless set. */
  public static LeakRule of(Settings settings) {
    return new LeakRule(
        settings.get("cistern.leak.hours", Integer::parseInt).orElse(48),
        settings.get("cistern.leak.min.flow", Double::parseDouble).orElse(0.0));
  }
}
