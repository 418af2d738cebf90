package io.cistern.usage;

/**
 * A measurement of the readings at hand, and how far away others could still change it.
 *
 * @param earlier how far before the span
 * @param later how far after it
 */
record Verdict(Measurement measurement, Reach earlier, Reach later) {}
