package io.cistern.analysis;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;

/**
 * The water of one sensor, account or class in one window.
 *
 * @param start the start of the calendar window, which may be before the period's
 * @param liters what was measured and believed, exactly
 * @param estimatedLiters what a bill adds to that for gaps, and what it interpolates
 * @param meters how many meters contributed; one that changes hands counts for each link
 * @param heldMeters how many of those would hold a bill, so that their litres may be incomplete
 */
public record Usage(
    String id,
    Instant start,
    BigDecimal liters,
    BigDecimal estimatedLiters,
    int meters,
    int heldMeters,
    Optional<Pressure> pressure) {

  /** Adds another share of the same window. The result does not depend on the order. */
  public Usage plus(Usage other) {
    return new Usage(
        id,
        start,
        liters.add(other.liters),
        estimatedLiters.add(other.estimatedLiters),
        meters + other.meters,
        heldMeters + other.heldMeters,
        pressure.isPresent() && other.pressure.isPresent()
            ? Optional.of(pressure.get().plus(other.pressure.get()))
            : pressure.or(() -> other.pressure));
  }
}
