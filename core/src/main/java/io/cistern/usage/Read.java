package io.cistern.usage;

import java.math.BigDecimal;
import java.time.Instant;

/** A register's reading, in the meter's own unit. */
public record Read(Instant time, BigDecimal value) {}
