package io.cistern.usage;

/**
 * A reading of an interval meter that carries the water of more time than its own. A bill keeps
 * these, to notice if the missing readings later arrive as well.
 *
 * @param stamp its time in {@link io.cistern.column.Nanos}, as are the other two
 * @param value in the meter's own unit
 */
public record CatchUp(long stamp, double value, long from, long to) {}
