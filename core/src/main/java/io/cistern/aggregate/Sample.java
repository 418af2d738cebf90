package io.cistern.aggregate;

import java.time.Instant;

/** A column's value at a sampled instant. */
public record Sample(Instant time, double value) {}
