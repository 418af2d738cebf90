package io.cistern.datastream;

import io.cistern.CisternException;
import io.cistern.Order;
import io.cistern.TimeRange;
import java.time.Instant;
import java.util.Optional;

/**
 * What to read from a datastream. Start from {@link #of}.
 *
 * @param raw whether to give the values as stored, without formulas or annotations
 * @param unit the unit to convert to, or empty for the datastream's own
 */
public record DatastreamRead(
    String id, TimeRange range, Order order, boolean raw, Optional<String> unit, long limit) {
  public DatastreamRead {
    if (limit < 0) {
      throw new CisternException("Cannot limit a read to " + limit + " points");
    }
    if (raw && unit.isPresent()) {
      throw new CisternException("Cannot convert a raw read to " + unit.get() + ": ask for one");
    }
  }

  /** Reads all the corrected points of a range, oldest first. */
  public static DatastreamRead of(String id, TimeRange range) {
    return new DatastreamRead(id, range, Order.ASCENDING, false, Optional.empty(), Long.MAX_VALUE);
  }

  public DatastreamRead withOrder(Order direction) {
    return new DatastreamRead(id, range, direction, raw, unit, limit);
  }

  public DatastreamRead withRaw(boolean asStored) {
    return new DatastreamRead(id, range, order, asStored, unit, limit);
  }

  public DatastreamRead withUnit(String target) {
    return new DatastreamRead(id, range, order, raw, Optional.of(target), limit);
  }

  public DatastreamRead withLimit(long points) {
    return new DatastreamRead(id, range, order, raw, unit, points);
  }

  /** Returns the next page: what follows the point at this time, in the order chosen so far. */
  public DatastreamRead after(Instant last) {
    TimeRange rest =
        order == Order.ASCENDING ? TimeRange.since(last.plusNanos(1)) : TimeRange.before(last);
    return new DatastreamRead(id, range.intersect(rest), order, raw, unit, limit);
  }
}
