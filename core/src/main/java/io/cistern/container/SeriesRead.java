package io.cistern.container;

import io.cistern.TimeRange;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What to read from one time series.
 *
 * @param columns the columns besides the time, or empty for all of them
 * @param asOf the last arrival time to see, or empty for the present
 */
public record SeriesRead(
    String container, TimeRange range, Optional<List<String>> columns, Optional<Instant> asOf) {
  public static SeriesRead of(String container, TimeRange range) {
    return new SeriesRead(container, range, Optional.empty(), Optional.empty());
  }

  public SeriesRead withColumns(List<String> names) {
    return new SeriesRead(container, range, Optional.of(List.copyOf(names)), asOf);
  }

  public SeriesRead withAsOf(Instant arrival) {
    return new SeriesRead(container, range, columns, Optional.of(arrival));
  }
}
