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
public record Config(
    TimeRange span, Source source, Optional<Formula> evaluate, Map<String, String> attributes) {
  public Config {
    attributes = ImmutableMap.copyOf(attributes);
  }

  public static Config of(TimeRange span, Source source) {
    return new Config(span, source, Optional.empty(), Map.of());
  }

  public Config withSpan(TimeRange other) {
    return new Config(other, source, evaluate, attributes);
  }

  public Config withSource(Source other) {
    return new Config(span, other, evaluate, attributes);
  }
}
