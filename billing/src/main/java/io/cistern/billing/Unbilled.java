package io.cistern.billing;

import io.cistern.TimeRange;
import java.math.BigDecimal;

/**
 * Water that a sensor measured while no account had it.
 *
 * @param note why the litres may be more, or empty
 */
public record Unbilled(String sensorId, TimeRange span, BigDecimal liters, String note) {}
