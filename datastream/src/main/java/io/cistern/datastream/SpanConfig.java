package io.cistern.datastream;

import com.google.common.collect.ImmutableMap;
import io.cistern.TimeRange;
import io.cistern.datastream.source.Source;
import io.cistern.formula.Formula;
import java.util.Map;
import java.util.Optional;

/**
 * Where the points of a span live, and how to turn them into the datastream's unit.
 *
 * @param attributes values that replace the datastream's own within the span
 */
public record SpanConfig(
    TimeRange span, Source source, Optional<Formula> evaluate, Map<String, String> attributes) {
  public SpanConfig {
    attributes = ImmutableMap.copyOf(attributes);
  }

  public static SpanConfig of(TimeRange span, Source source) {
    return new SpanConfig(span, source, Optional.empty(), Map.of());
  }

  public SpanConfig withSpan(TimeRange other) {
    return new SpanConfig(other, source, evaluate, attributes);
  }

  public SpanConfig withSource(Source other) {
    return new SpanConfig(span, other, evaluate, attributes);
  }
}
