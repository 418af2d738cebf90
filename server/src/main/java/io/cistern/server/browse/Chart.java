package io.cistern.server.browse;

import io.cistern.TimeRange;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What there is to see in a range of a datastream.
 *
 * @param raw the values as stored, or null if nothing in the range corrects them
 * @param gaps where readings are missing for longer than one step of the chart
 * @param seams where another source takes over, each labelled with that source
 */
public record Chart(
    Instant from,
    Instant to,
    String unit,
    Line corrected,
    @Nullable Line raw,
    List<TimeRange> gaps,
    List<Mark> annotations,
    List<Mark> seams) {

  /**
   * Points to join, oldest first.
   *
   * @param times in milliseconds since 1970
   * @param values null where the line breaks
   * @param readings how many readings the points stand for
   */
  public record Line(List<Long> times, List<@Nullable Double> values, long readings) {}

  /** A span of time with a label. */
  public record Mark(Instant from, Instant to, String label) {
    static Mark of(TimeRange span, String label) {
      return new Mark(span.from(), span.to(), label);
    }
  }
}
