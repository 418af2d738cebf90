package io.cistern.usage;

import java.math.BigDecimal;
import java.time.Instant;

/**
 * What a register showed at a time, in the meter's own unit.
 *
 * @param interpolated whether it lies on the line between two reads, rather than being one
 */
public record Read(Instant time, BigDecimal value, boolean interpolated) {}
